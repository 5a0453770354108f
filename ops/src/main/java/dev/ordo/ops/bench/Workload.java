package dev.ordo.ops.bench;

import dev.ordo.ops.bench.Failover.Outage;
import dev.ordo.ops.terminal.Failure;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is sent, to how many shards, and at what pace. */
public enum Workload {
    BULK_GLOBAL(100, 1, new Pace.Bulk()),
    BULK_SHARDED(100, 12, new Pace.Bulk()),
    BULK_LARGE(1024, 12, new Pace.Bulk()),
    ONE_WRITER(100, 1, new Pace.OneAtATime()),
    MANY_WRITERS(100, 12, new Pace.Window(64)),
    STEADY(1024, 12, new Pace.Rate(10_000)),
    WIDE_BULK(1024, 300, new Pace.Bulk()),
    FAILOVER(12, Outage.KILL),
    FAILOVER_PAUSE(12, Outage.PAUSE),
    WIDE_FAILOVER(300, Outage.KILL),
    WIDE_FAILOVER_PAUSE(300, Outage.PAUSE);

    sealed interface Pace {
        /** As fast as the producer accepts records. */
        record Bulk() implements Pace {}

        /** The sender waits for each record's acknowledgement. */
        record OneAtATime() implements Pace {}

        /** A record is sent whenever fewer than this many await their acknowledgement. */
        record Window(int inFlight) implements Pace {}

        /** Records fall due evenly, whatever became of the earlier ones. */
        record Rate(int perSecond) implements Pace {}
    }

    private final int valueBytes;
    private final int shards;

    @SuppressWarnings("ImmutableEnumChecker") // Every Pace is a record of numbers.
    private final Pace pace;

    private final @Nullable Outage outage;

    Workload(int valueBytes, int shards, Pace pace) {
        this(valueBytes, shards, pace, null);
    }

    /** Light, so that the wait is that for a new leader, and not for a backlog to clear. */
    Workload(int shards, Outage outage) {
        this(100, shards, new Pace.Rate(1_000), outage);
    }

    Workload(int valueBytes, int shards, Pace pace, @Nullable Outage outage) {
        this.outage = outage;
        this.valueBytes = valueBytes;
        this.shards = shards;
        this.pace = pace;
    }

    static Workload named(String name) {
        List<Workload> all = Arrays.asList(values());
        return all.stream()
                .filter(workload -> workload.toString().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Failure.usage("there is no workload '%s': choose from %s".formatted(name, all)));
    }

    int valueBytes() {
        return valueBytes;
    }

    public int shards() {
        return shards;
    }

    Pace pace() {
        return pace;
    }

    Optional<Outage> outage() {
        return Optional.ofNullable(outage);
    }

    /** Whether it runs when no workload is named. Only brokers that the benchmark started can be made to fail. */
    boolean isUsual(boolean ownBrokers) {
        return outage == null || (this == FAILOVER && ownBrokers);
    }

    public boolean isBulk() {
        return pace instanceof Pace.Bulk;
    }

    /** What systems are compared by. Producer settings are chosen by the first. */
    List<Metric> headlines() {
        if (outage != null) {
            return List.of(Metric.ACK_MAX_MS);
        }
        if (pace instanceof Pace.Rate) {
            return List.of(Metric.ACK_P99_MS, Metric.END_TO_END_P99_MS);
        }
        return List.of(pace instanceof Pace.OneAtATime ? Metric.ACK_P50_MS : Metric.RECORDS_PER_SECOND);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
