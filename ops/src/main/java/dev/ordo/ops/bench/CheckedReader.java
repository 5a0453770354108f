package dev.ordo.ops.bench;

import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Signals;
import dev.ordo.ops.terminal.Terminal;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** Follows a topic on a thread of its own, checks every record, and times those that say when they were due. */
final class CheckedReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Workload workload;
    private final Duration patience;
    private final Check order;
    private final Recorder latencies = new Recorder(3);
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile long count;
    private volatile boolean closing;
    private volatile Supplier<Map<Metric, Double>> ownFigures = Map::of;

    /** A record that has not come after {@code patience} with no progress counts as lost. */
    CheckedReader(Service service, String topic, Workload workload, Duration patience) {
        this(service, topic, workload, patience, () -> {});
    }

    /** Runs {@code connected} just before the first poll. */
    CheckedReader(Service service, String topic, Workload workload, Duration patience, Runnable connected) {
        this.workload = workload;
        this.patience = patience;
        order = Check.of(workload);
        Thread thread = new Thread(() -> follow(service, topic, connected), "bench-reader");
        thread.setDaemon(true);
        thread.start();
    }

    /** Waits until at least this many records have been read and found in order. */
    void await(long records) throws InterruptedException {
        long seen = -1;
        long deadline = 0;
        while (count < records) {
            throwIfFailed();
            if (count != seen) {
                seen = count;
                deadline = System.nanoTime() + patience.toNanos();
            } else if (System.nanoTime() - deadline > 0) {
                throw new Failure("records are missing: the reader got %d of %d, and no more for %d s"
                        .formatted(seen, records, patience.toSeconds()));
            }
            Thread.sleep(1);
        }
        throwIfFailed();
    }

    /** Nanoseconds from due to read, since the last call. */
    Histogram takeLatencies() {
        return latencies.getIntervalHistogram();
    }

    Map<Metric, Double> takeFigures() {
        return ownFigures.get();
    }

    /** Also fails if the reader met a bad record after the last one that was awaited. */
    @Override
    public void close() {
        closing = true;
        // After Ctrl-C, which reaches local brokers too, the thread may be waiting for them until its deadline.
        if (!Signals.received()) {
            ended.join();
        }
    }

    private void throwIfFailed() {
        if (ended.isCompletedExceptionally()) {
            throw ended.handle((nothing, cause) -> Terminal.explain(cause)).join();
        }
    }

    private void follow(Service service, String topic, Runnable connected) {
        Service.Sink sink = this::check;
        try (Service.Follower follower = service.follower(topic, workload)) {
            ownFigures = follower::takeFigures;
            connected.run();
            // One more poll after the close, for a repeat of the last records.
            for (boolean last = false; !last; ) {
                last = closing;
                follower.poll(POLL, sink);
                synchronized (sink) {
                    count = order.count();
                }
            }
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            ended.completeExceptionally(e);
        }
        ended.complete(null);
    }

    private void check(int stream, byte[] value) {
        if (value.length != workload.valueBytes()) {
            throw new Failure("a value of %d bytes was read, which was never sent".formatted(value.length));
        }
        order.accept(stream, Payloads.sequence(value));
        long due = Payloads.dueNanos(value);
        if (due != Payloads.UNTIMED) {
            latencies.recordValue(System.nanoTime() - due);
        }
    }
}
