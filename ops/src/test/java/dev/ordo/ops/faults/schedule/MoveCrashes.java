package dev.ordo.ops.faults.schedule;

import dev.ordo.ops.faults.cluster.BrokerProcess;
import dev.ordo.ops.faults.cluster.Effect;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Strikes the brokers that take part in moves, at whatever step those have reached. */
final class MoveCrashes {
    private static final int MOST_STRIKES = 3;

    private MoveCrashes() {}

    /** For a cluster that had lost nothing when its moves began. */
    static void strike(Scene scene) throws InterruptedException {
        for (int left = scene.random().nextInt(MOST_STRIKES) + 1; left > 0; left--) {
            Optional<BrokerProcess> victim = awaitMove(scene);
            if (victim.isEmpty()) {
                return;
            }
            switch (scene.random().nextInt(8)) {
                case 0 -> ProcessFaults.killAll(scene);
                case 1, 2 -> isolate(scene, victim.get());
                case 3 -> {
                    wipe(scene, victim.get());
                    return;
                }
                default -> killAndDoWithout(scene, victim.get());
            }
        }
    }

    /** For one whose groups have already lost a replica. They may stall meanwhile, and must lose nothing more. */
    static void strikeWeakened(Scene scene) throws InterruptedException {
        Optional<BrokerProcess> victim = awaitMove(scene);
        if (victim.isPresent()) {
            ProcessFaults.kill(scene, List.of(victim.get()));
        }
    }

    /** Returns a broker of a move that is under way, or nothing once the cluster is at rest. */
    private static Optional<BrokerProcess> awaitMove(Scene scene) throws InterruptedException {
        scene.hold(0, 600);
        List<BrokerProcess> moving = new ArrayList<>();
        scene.waits().until("replicas to move", () -> {
            moving.addAll(scene.operator().movingBrokers());
            return moving.isEmpty() ? scene.operator().problems() : List.of();
        });
        scene.cluster().tally().add(Effect.MOVES_INTERRUPTED, moving.isEmpty() ? 0 : 1);
        return moving.isEmpty() ? Optional.empty() : Optional.of(scene.anyOf(moving));
    }

    private static void killAndDoWithout(Scene scene, BrokerProcess victim) throws InterruptedException {
        scene.cluster().kill(List.of(victim));
        scene.waits().forServiceWithout(victim);
        victim.start();
    }

    private static void isolate(Scene scene, BrokerProcess victim) throws InterruptedException {
        NetworkFaults.isolate(scene, victim);
        scene.holdSilence();
        NetworkFaults.heal(scene);
    }

    /** A broker that is leaving would never be refilled, and one that is joining has nothing to be refilled with yet. */
    private static void wipe(Scene scene, BrokerProcess victim) throws InterruptedException {
        boolean settled = victim.isReady() && !victim.isLeaving();
        scene.cluster().kill(List.of(victim));
        if (settled) {
            DiskFaults.wipe(scene, victim);
        } else {
            victim.start();
        }
    }
}
