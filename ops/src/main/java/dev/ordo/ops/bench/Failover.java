package dev.ordo.ops.bench;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.ordo.broker.process.ChildJvm;
import dev.ordo.ops.terminal.Signals;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A run in which the broker that leads the most shards fails, and stays away until every record is acknowledged. */
final class Failover implements Scene {
    enum Outage {
        /** SIGKILL, which closes the broker's connections. */
        KILL,
        /** SIGSTOP, which looks like a partition or a dead machine: its connections only fall silent. */
        PAUSE
    }

    private final Service.Brokers brokers;
    private final Outage outage;

    Failover(Service service, Outage outage) {
        brokers = service.own();
        this.outage = outage;
    }

    @Override
    public Run run(Load load, Duration duration) throws IOException, InterruptedException {
        String topic = load.topic().name();
        brokers.awaitInStep(topic);
        ChildJvm victim = brokers.process(mostFrequent(brokers.leaders(topic)));
        CompletableFuture<Void> due =
                new CompletableFuture<Void>().completeOnTimeout(null, duration.toNanos() / 4, TimeUnit.NANOSECONDS);
        CompletableFuture<Void> struck = due.thenRun(() -> strike(victim));
        try {
            return load.run(duration);
        } finally {
            if (!due.cancel(false)) {
                struck.join();
            }
            // However the run ends: a stopped process cannot even notice that its parent has gone.
            if (outage == Outage.PAUSE) {
                ChildJvm.setPaused(List.of(victim), false);
            }
            if (!Signals.received()) {
                brokers.restartDead();
                brokers.awaitInStep(topic);
            }
        }
    }

    private void strike(ChildJvm victim) {
        if (outage == Outage.KILL) {
            victim.kill();
        } else {
            ChildJvm.setPaused(List.of(victim), true);
        }
    }

    private static int mostFrequent(List<Integer> ids) {
        Map<Integer, Long> counts = ids.stream().collect(groupingBy(identity(), counting()));
        return Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey();
    }
}
