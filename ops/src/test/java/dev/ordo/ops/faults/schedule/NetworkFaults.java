package dev.ordo.ops.faults.schedule;

import dev.ordo.ops.faults.cluster.BrokerProcess;
import dev.ordo.ops.faults.network.Flow;
import java.util.function.Predicate;

/** Faults of the paths between brokers, and from clients. */
final class NetworkFaults {
    private NetworkFaults() {}

    /** Clients mostly still reach it, and tempt it to acknowledge alone. */
    static boolean isolateLeader(Scene scene) throws InterruptedException {
        BrokerProcess leader = scene.leader();
        isolate(scene, leader);
        if (scene.random().nextInt(4) == 0) {
            block(scene, "clients from " + leader, flow -> flow.touches(leader.id()) && flow.touches(Flow.CLIENT));
        }
        return holdAndHeal(scene);
    }

    /** Either as a broken route does it, by the direction of the bytes, or as a firewall does, by who dialled. */
    static boolean oneWay(Scene scene) throws InterruptedException {
        int id = scene.leader().id();
        Predicate<Flow> peers = Flow::isBetweenBrokers;
        switch (scene.random().nextInt(4)) {
            case 0 -> block(scene, "bytes from broker " + id, peers.and(flow -> flow.from() == id));
            case 1 -> block(scene, "bytes to broker " + id, peers.and(flow -> flow.to() == id));
            case 2 -> block(scene, "connections from broker " + id, peers.and(flow -> flow.dialler() == id));
            default -> block(scene, "connections to broker " + id, peers.and(flow -> flow.listener() == id));
        }
        return holdAndHeal(scene);
    }

    static boolean bridge(Scene scene) throws InterruptedException {
        BrokerProcess leader = scene.leader();
        BrokerProcess other = scene.anyBut(leader);
        block(scene, leader + " from " + other, flow -> flow.touches(leader.id()) && flow.touches(other.id()));
        return holdAndHeal(scene);
    }

    static boolean loseClientReplies(Scene scene) throws InterruptedException {
        return lose(scene, flow -> flow.to() == Flow.CLIENT);
    }

    /** Those to Raft's requests, and to appends that were forwarded. */
    static boolean losePeerReplies(Scene scene) throws InterruptedException {
        int id = scene.leader().id();
        scene.note("loses replies from broker " + id);
        return lose(scene, flow -> flow.isBetweenBrokers() && flow.reply() && flow.from() == id);
    }

    static void isolate(Scene scene, BrokerProcess broker) {
        block(scene, broker + " from its peers", flow -> flow.isBetweenBrokers() && flow.touches(broker.id()));
    }

    static void heal(Scene scene) {
        scene.note("heals the network");
        scene.cluster().network().heal();
    }

    private static void block(Scene scene, String what, Predicate<Flow> flows) {
        scene.note("cuts off " + what);
        scene.cluster().network().block(flows);
    }

    private static boolean lose(Scene scene, Predicate<Flow> flows) throws InterruptedException {
        scene.cluster().network().lose(flows);
        scene.hold(500, 2_000);
        heal(scene);
        return true;
    }

    private static boolean holdAndHeal(Scene scene) throws InterruptedException {
        scene.holdSilence();
        heal(scene);
        return true;
    }
}
