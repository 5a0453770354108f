package dev.ordo.ops.faults.schedule;

import dev.ordo.ops.faults.cluster.BrokerProcess;
import dev.ordo.ops.faults.cluster.Shape;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.protocol.Problem;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * What an operator does to a cluster. Each change begins on a cluster at rest, so that it and one loss stay within a
 * minority of every group. Most return while their replicas still move, and leave those to the faults that follow.
 */
final class ClusterChanges {
    private static final String LOPSIDED = "/v1/topics/lopsided";

    private ClusterChanges() {}

    static boolean join(Scene scene) throws IOException, InterruptedException {
        scene.waits().forRest();
        if (scene.cluster().brokers().size() > scene.cluster().shape().brokers()) {
            return false;
        }
        BrokerProcess newcomer = scene.cluster().join();
        if (scene.random().nextInt(3) == 0) {
            scene.hold(500, 4_000);
            ProcessFaults.kill(scene, List.of(newcomer));
        }
        MoveCrashes.strike(scene);
        return true;
    }

    /** As for work on its machine. */
    static boolean drain(Scene scene) throws InterruptedException {
        scene.waits().forRest();
        BrokerProcess broker = scene.leader();
        request(scene, broker, "drain");
        if (scene.random().nextBoolean()) {
            ProcessFaults.killOne(scene);
        }
        scene.waits().until(broker + " to be drained", () -> {
            Optional<String> state = scene.operator().stateOf(broker);
            return state.equals(Optional.of("drained")) ? List.of() : List.of("it is " + state);
        });
        scene.cluster().terminate(List.of(broker));
        ProcessFaults.restart(scene, List.of(broker));
        request(scene, broker, "undrain");
        return true;
    }

    static boolean decommission(Scene scene) throws InterruptedException {
        Optional<BrokerProcess> leaver = sendOneAway(scene);
        if (leaver.isPresent()) {
            MoveCrashes.strike(scene);
        }
        return leaver.isPresent();
    }

    /** The moves turn round, unless the broker has already gone. */
    static boolean takeBackDecommission(Scene scene) throws InterruptedException {
        Optional<BrokerProcess> leaver = sendOneAway(scene);
        if (leaver.isPresent()) {
            scene.hold(0, 2_000);
            if (request(scene, leaver.get(), "undrain")) {
                leaver.get().stay();
            }
            MoveCrashes.strike(scene);
        }
        return leaver.isPresent();
    }

    private static Optional<BrokerProcess> sendOneAway(Scene scene) throws InterruptedException {
        scene.waits().forRest();
        if (scene.cluster().brokers().size() < scene.cluster().shape().brokers()) {
            return Optional.empty();
        }
        BrokerProcess leaver = scene.leader();
        leaver.expectToLeave();
        request(scene, leaver, "decommission");
        return Optional.of(leaver);
    }

    /** Its successor comes before it is decommissioned, or while its replicas are being made again elsewhere. */
    static boolean replaceDead(Scene scene) throws IOException, InterruptedException {
        scene.waits().forRest();
        BrokerProcess dead = scene.leader();
        scene.cluster().killForGood(dead);
        if (scene.random().nextBoolean()) {
            BrokerProcess successor = scene.cluster().join();
            scene.waits().forReadiness(successor);
            request(scene, dead, "decommission");
        } else {
            scene.holdSilence();
            request(scene, dead, "decommission");
            scene.cluster().join();
        }
        MoveCrashes.strikeWeakened(scene);
        return true;
    }

    /** A topic that is made while a broker is drained gives it work to do, and is deleted in the midst of that. */
    static boolean rebalance(Scene scene) throws InterruptedException {
        scene.waits().forRest();
        BrokerProcess spared = scene.anyBroker();
        request(scene, spared, "drain");
        request(scene, "PUT", LOPSIDED, JsonObject.of("shards", 6));
        request(scene, spared, "undrain");
        JsonObject pace = JsonObject.of(
                "copy_rate", scene.anyOf(List.of("default", "unlimited")), "max_moves", scene.anyOf(List.of(2, 8, 32)));
        request(scene, "POST", "/v1/cluster/rebalance", pace);
        MoveCrashes.strike(scene);
        request(scene, "DELETE", LOPSIDED, new JsonObject());
        return true;
    }

    /** Up, and down again. Never below three, since the next fault may take a disk. */
    static boolean changeReplicas(Scene scene) throws InterruptedException {
        scene.waits().forRest();
        String topic = scene.anyOf(Log.TOPICS).get(0).topicPath();
        int most = scene.cluster().brokers().size();
        request(scene, "PATCH", topic, JsonObject.of("replicas", scene.random().nextInt(Shape.REPLICAS, most) + 1));
        MoveCrashes.strike(scene);
        scene.waits().forRest();
        request(scene, "PATCH", topic, JsonObject.of("replicas", Shape.REPLICAS));
        MoveCrashes.strike(scene);
        return true;
    }

    static boolean changeAddress(Scene scene) throws IOException, InterruptedException {
        BrokerProcess broker = DiskFaults.stopOne(scene);
        scene.cluster().relocate(broker);
        return ProcessFaults.restart(scene, List.of(broker));
    }

    private static boolean request(Scene scene, BrokerProcess broker, String verb) throws InterruptedException {
        return request(scene, "POST", "/v1/brokers/" + broker.id() + "/" + verb, new JsonObject());
    }

    /** Repeats it until it is accepted. False if the cluster no longer has the broker or the topic that it names. */
    private static boolean request(Scene scene, String method, String path, JsonObject body)
            throws InterruptedException {
        String words = method + " " + path + " " + body;
        scene.note("asks " + words);
        AtomicBoolean accepted = new AtomicBoolean();
        scene.waits().until(words + " to be accepted", () -> {
            Optional<Problem> refusal = scene.operator().request(method, path, body);
            accepted.set(refusal.isEmpty());
            return refusal.filter(problem -> problem.code().status() != 404).map(Problem::toString).stream()
                    .toList();
        });
        return accepted.get();
    }
}
