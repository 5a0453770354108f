package dev.ordo.ops.bench;

import dev.ordo.ops.terminal.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A run in which a new reader reads all that a topic holds. */
final class Replay {
    private static final double LEAST_FROM_DISK = 0.8;

    private final Service service;
    private final Duration patience;

    /** The files to drop from the page cache before each run. */
    private final @Nullable Scratch uncached;

    Replay(Service service, @Nullable Scratch scratch, boolean cached, Duration patience) {
        if (!cached && scratch == null) {
            throw Failure.usage("this workload empties the brokers' cache, so it must start its own: leave out --url");
        }
        this.service = service;
        this.patience = patience;
        uncached = cached ? null : scratch;
    }

    Run run(BenchTopic topic) throws IOException, InterruptedException {
        if (uncached != null) {
            uncached.evict();
        }
        CompletableFuture<Meter> meter = new CompletableFuture<>();
        Runnable startClock = () -> meter.complete(new Meter(service, topic.workload()));
        try (CheckedReader reader = new CheckedReader(service, topic.name(), topic.workload(), patience, startClock)) {
            reader.await(topic.records());
            Run run = new Run(meter.join().figures(topic.records()));
            if (uncached != null
                    && run.get(Metric.DISK_BYTES_PER_RECORD) < topic.workload().valueBytes() * LEAST_FROM_DISK) {
                throw new Failure("the backlog stayed in the page cache: only %s bytes a record came from the disk"
                        .formatted(Metric.format(run.get(Metric.DISK_BYTES_PER_RECORD))));
            }
            return run;
        }
    }
}
