package dev.ordo.ops.bench;

import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.Page;
import dev.ordo.client.Reader;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.Failure;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A run that times what must not grow with a topic: idling, a seek, an append, and a broker's return from a crash.
 *
 * @param firstMillis with {@code lastMillis}, when the backlog was written. The runs' own appends come long after
 */
record Upkeep(OrdoService service, BenchTopic kept, long firstMillis, long lastMillis) {
    private static final int TRIES = 101;
    private static final Duration READ_PATIENCE = Duration.ofSeconds(30);

    static Upkeep of(OrdoService service, BenchTopic kept) {
        Topic shard = service.client().topic(kept.name()).shard(0);
        return new Upkeep(service, kept, timeOfFirst(shard, From.earliest()), timeOfFirst(shard, From.last(1)));
    }

    Run run(Duration idle) throws IOException, InterruptedException {
        Service.Brokers brokers = service.own();
        brokers.awaitInStep(kept.name());
        Meter meter = new Meter(service, kept.workload());
        Thread.sleep(idle.toMillis());
        Run idling = new Run(meter.figures(1));
        double busyMillis = idling.get(Metric.BROKER_CPU_US_PER_RECORD)
                / 1e3
                / service.brokers().size();

        Topic shard = service.client().topic(kept.name()).shard(0);
        double seek = medianMillis(() -> {
            long time = ThreadLocalRandom.current().nextLong(firstMillis, lastMillis + 1);
            timeOfFirst(shard, From.since(Instant.ofEpochMilli(time)));
        });
        double append = medianMillis(() -> shard.append(List.of(Event.of("one more"))));

        brokers.process(1).kill();
        long start = System.nanoTime();
        brokers.restartDead();
        brokers.awaitInStep(kept.name());
        return new Run(Map.of(
                Metric.CREATE_MS,
                kept.creationMillis(),
                Metric.IDLE_CPU_PERCENT,
                100 * busyMillis / idling.get(Metric.ELAPSED_MS),
                Metric.RESIDENT_MIB_PER_BROKER,
                idling.get(Metric.RESIDENT_MIB_PER_BROKER),
                Metric.SEEK_MS,
                seek,
                Metric.ACK_P50_MS,
                append,
                Metric.RESTART_MS,
                (System.nanoTime() - start) / 1e6));
    }

    private static long timeOfFirst(Topic log, From from) {
        try (Reader reader = log.read(from)) {
            Page page = reader.poll(READ_PATIENCE);
            if (page.isEmpty()) {
                throw new Failure("a seek found no record");
            }
            return page.iterator().next().timestamp();
        }
    }

    private static double medianMillis(Runnable attempt) {
        double[] millis = new double[TRIES];
        for (int turn = 0; turn < TRIES; turn++) {
            long start = System.nanoTime();
            attempt.run();
            millis[turn] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(millis);
        return millis[TRIES / 2];
    }
}
