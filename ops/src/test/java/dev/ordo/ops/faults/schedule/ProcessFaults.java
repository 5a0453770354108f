package dev.ordo.ops.faults.schedule;

import dev.ordo.ops.faults.cluster.BrokerProcess;
import java.io.IOException;
import java.util.List;

/** Faults that stop processes. */
final class ProcessFaults {
    private ProcessFaults() {}

    static boolean killOne(Scene scene) throws InterruptedException {
        return kill(scene, scene.brokers(1));
    }

    static boolean killLeader(Scene scene) throws InterruptedException {
        return kill(scene, List.of(scene.leader()));
    }

    static boolean killTwo(Scene scene) throws InterruptedException {
        return kill(scene, scene.brokers(2));
    }

    static boolean killAll(Scene scene) throws InterruptedException {
        return kill(scene, scene.cluster().brokers());
    }

    /** With one broker cut off, the others hold the newest records. One of those dies as the first comes back. */
    static boolean killDuringPartition(Scene scene) throws InterruptedException {
        BrokerProcess behind = scene.leader();
        NetworkFaults.isolate(scene, behind);
        scene.holdSilence();
        List<BrokerProcess> victim = List.of(scene.anyBut(behind));
        scene.cluster().kill(victim);
        NetworkFaults.heal(scene);
        return restart(scene, victim);
    }

    static boolean terminate(Scene scene) throws InterruptedException {
        List<BrokerProcess> victim = List.of(scene.leader());
        scene.cluster().terminate(victim);
        return restart(scene, victim);
    }

    static boolean pause(Scene scene) throws InterruptedException {
        List<BrokerProcess> victims = scene.random().nextInt(5) == 0 ? scene.brokers(2) : List.of(scene.leader());
        scene.note("pauses " + victims);
        BrokerProcess.setPaused(victims, true);
        scene.holdSilence();
        scene.note("resumes " + victims);
        BrokerProcess.setPaused(victims, false);
        return true;
    }

    static boolean cutPowerOfSome(Scene scene) throws IOException, InterruptedException {
        List<BrokerProcess> victims = scene.brokers(scene.random().nextInt(1, 3));
        scene.cluster().cutPower(victims);
        return restart(scene, victims);
    }

    static boolean cutPowerOfAll(Scene scene) throws IOException, InterruptedException {
        // A cluster that is not acknowledging has nothing at risk.
        scene.waits().forProgress();
        scene.hold(0, 1_000);
        scene.cluster().cutPower(scene.cluster().brokers());
        return restart(scene, scene.cluster().brokers());
    }

    static boolean kill(Scene scene, List<BrokerProcess> victims) throws InterruptedException {
        scene.cluster().kill(victims);
        return restart(scene, victims);
    }

    static boolean restart(Scene scene, List<BrokerProcess> victims) throws InterruptedException {
        scene.hold(0, 1_500 / victims.size());
        victims.forEach(BrokerProcess::start);
        return true;
    }
}
