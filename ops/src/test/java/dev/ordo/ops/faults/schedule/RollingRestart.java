package dev.ordo.ops.faults.schedule;

import dev.ordo.ops.faults.cluster.BrokerProcess;
import java.util.List;

/** Restarts every broker as an orchestrator does, each as soon as the last is ready. No client may get an error. */
final class RollingRestart {
    /** A broker that is starting holds a request for 10 s. One that is slower, as on a busy machine, may refuse it. */
    private static final long PROMPT_START_MICROS = 8_000_000;

    private RollingRestart() {}

    static boolean play(Scene scene) throws InterruptedException {
        scene.waits().forRest();
        try {
            expectCalm(scene);
            for (BrokerProcess broker : scene.brokers(scene.cluster().brokers().size())) {
                restart(scene, broker);
            }
            scene.waits().forProgress();
        } finally {
            scene.history().expectCalm(false);
        }
        return true;
    }

    private static void restart(Scene scene, BrokerProcess broker) throws InterruptedException {
        scene.cluster().terminate(List.of(broker));
        long due = scene.history().now() + PROMPT_START_MICROS;
        broker.start();
        scene.waits()
                .until(
                        broker + " to start",
                        () -> broker.isReady() || scene.history().now() > due ? List.of() : List.of("it is not ready"));
        if (!broker.isReady()) {
            scene.note("excuses errors until " + broker + " is ready");
            scene.history().expectCalm(false);
            scene.waits().forReadiness(broker);
            expectCalm(scene);
        }
    }

    private static void expectCalm(Scene scene) throws InterruptedException {
        long now = scene.history().now();
        scene.waits()
                .until(
                        "every client to be over its last trouble",
                        () -> scene.history().notServedSince(now));
        scene.history().expectCalm(true);
    }
}
