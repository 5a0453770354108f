package dev.ordo.broker.shard;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** What all shards of a broker share: memory for waiting appends, a timer, threads for disk reads, and meters. */
public final class ShardResources implements AutoCloseable {
    /** More than the streams of one front end admit, which are slowed and not refused. */
    private static final long MAX_WAITING_BYTES = 64 << 20;

    private final AtomicLong waitingBytes = new AtomicLong();

    private final ScheduledThreadPoolExecutor timer = threads(1, "ordo-shard-timer");
    private final ScheduledThreadPoolExecutor readers = threads(4, "ordo-shard-read");
    private final Timer latency;
    private final Counter duplicates;
    private final DistributionSummary entryRecords;
    private final DistributionSummary entryBytes;

    private final LongSupplier clock;

    /** The clock stamps records, in epoch milliseconds. */
    public ShardResources(MeterRegistry meters, LongSupplier clock) {
        this.clock = clock;
        latency = Timer.builder("ordo.entry.latency")
                .description("From the arrival of an entry's first append until the entry is committed and applied")
                .register(meters);
        duplicates = Counter.builder("ordo.append.duplicates")
                .description(
                        "Appends that repeated a producer's sequence or an idempotency key, and got the first answer")
                .register(meters);
        entryRecords = DistributionSummary.builder("ordo.entry.records")
                .description("Records per Raft entry that this broker committed as leader, retries included")
                .register(meters);
        entryBytes = DistributionSummary.builder("ordo.entry.size")
                .description("Batch bytes per Raft entry that this broker committed as leader")
                .baseUnit("bytes")
                .register(meters);
        Gauge.builder("ordo.appends.waiting", waitingBytes, AtomicLong::get)
                .description("Appends that this broker has accepted as leader and not yet answered")
                .baseUnit("bytes")
                .register(meters);
    }

    public long timestamp() {
        return clock.getAsLong();
    }

    boolean tryReserve(int bytes) {
        if (waitingBytes.addAndGet(bytes) <= MAX_WAITING_BYTES) {
            return true;
        }
        release(bytes);
        return false;
    }

    void release(int bytes) {
        waitingBytes.addAndGet(-bytes);
    }

    void committed(int records, int bytes, long nanos) {
        latency.record(nanos, TimeUnit.NANOSECONDS);
        entryRecords.record(records);
        entryBytes.record(bytes);
    }

    void answeredDuplicate() {
        duplicates.increment();
    }

    /** The task must not block. */
    public void after(long nanos, Runnable task) {
        timer.schedule(task, nanos, TimeUnit.NANOSECONDS);
    }

    void readFromDisk(Runnable task) {
        readers.execute(task);
    }

    /** Interrupts no reader: that would close the file for everyone. */
    @Override
    public void close() {
        timer.shutdownNow();
        readers.shutdown();
    }

    private static ScheduledThreadPoolExecutor threads(int count, String name) {
        return new ScheduledThreadPoolExecutor(
                count, new DefaultThreadFactory(name, true), new ThreadPoolExecutor.DiscardPolicy());
    }
}
