package dev.ordo.ops.bench;

import dev.ordo.ops.bench.Failover.Outage;
import dev.ordo.ops.terminal.Failure;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What is sent, to how many shards, and at what pace. */
@SuppressWarnings("ImmutableEnumChecker") // Every Pace and Variant is a record of constants.
public enum Workload {
    BULK_GLOBAL(100, 1, new Pace.Bulk()),
    BULK_SHARDED(100, 12, new Pace.Bulk()),
    BULK_LARGE(1024, 12, new Pace.Bulk()),
    ONE_WRITER(100, 1, new Pace.OneAtATime()),
    MANY_WRITERS(100, 12, new Pace.Window(64)),
    STEADY(1024, 12, new Pace.Rate(10_000)),
    WIDE_BULK(1024, 300, new Pace.Bulk()),
    HTTP_BATCH(100, 12, new Pace.Bulk(), new Variant.OverHttp(500, 30)),
    HTTP_SINGLE(100, 12, new Pace.Window(64), new Variant.OverHttp(1, 64)),
    ONE_READER(100, 1, new Pace.Rate(100), new Variant.FanOut(1)),
    FAN_OUT(100, 1, new Pace.Rate(100), new Variant.FanOut(1_000)),
    REPLAY(1024, 12, new Pace.Bulk(), new Variant.Replay(true, false)),
    REPLAY_UNCACHED(1024, 12, new Pace.Bulk(), new Variant.Replay(false, false)),
    GROUP_REPLAY(1024, 12, new Pace.Bulk(), new Variant.Replay(true, true)),
    REBALANCE(100, 300, new Pace.Rate(1_000), new Variant.Rebalance(100)),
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

    /** What sets a workload apart from one producer and one reader, of the system's own client, on a sound cluster. */
    sealed interface Variant {
        record Plain() implements Variant {}

        /** A broker fails during each run. */
        record Fault(Outage outage) implements Variant {}

        /** JSON in and out, over this many connections at once. */
        record OverHttp(int recordsPerRequest, int connections) implements Variant {}

        /** This many readers each follow the whole log by server-sent events. */
        record FanOut(int readers) implements Variant {}

        /** The writing is over before the clock starts. */
        record Replay(boolean cached, boolean inGroup) implements Variant {}

        /** The readers are a consumer group of this size, which one member after another joins and leaves. */
        record Rebalance(int members) implements Variant {}
    }

    private final int valueBytes;
    private final int shards;
    private final Pace pace;
    private final Variant variant;

    Workload(int valueBytes, int shards, Pace pace) {
        this(valueBytes, shards, pace, new Variant.Plain());
    }

    /** Light, so that the wait is that for a new leader, and not for a backlog to clear. */
    Workload(int shards, Outage outage) {
        this(100, shards, new Pace.Rate(1_000), new Variant.Fault(outage));
    }

    Workload(int valueBytes, int shards, Pace pace, Variant variant) {
        this.valueBytes = valueBytes;
        this.shards = shards;
        this.pace = pace;
        this.variant = variant;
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

    Variant variant() {
        return variant;
    }

    /** Whether it runs when no workload is named. Only brokers that the benchmark started can fail or lose their cache. */
    boolean isUsual(boolean ownBrokers) {
        return switch (this) {
            case FAILOVER_PAUSE, WIDE_FAILOVER, WIDE_FAILOVER_PAUSE -> false;
            case FAILOVER, REPLAY_UNCACHED -> ownBrokers;
            default -> true;
        };
    }

    /** What another system runs in its place, through its own client. */
    Optional<Workload> onPeer() {
        return switch (this) {
            case HTTP_BATCH -> Optional.of(BULK_SHARDED);
            case HTTP_SINGLE -> Optional.of(MANY_WRITERS);
            case ONE_READER, FAN_OUT, GROUP_REPLAY, REBALANCE -> Optional.empty();
            default -> Optional.of(this);
        };
    }

    public boolean isBulk() {
        return pace instanceof Pace.Bulk;
    }

    /** What systems are compared by. Producer settings are chosen by the first. */
    List<Metric> headlines() {
        if (variant instanceof Variant.Fault) {
            return List.of(Metric.ACK_MAX_MS);
        }
        if (variant instanceof Variant.Rebalance) {
            return List.of(Metric.SETTLE_MAX_POLLS, Metric.SETTLE_MAX_MS, Metric.END_TO_END_P99_MS);
        }
        if (variant instanceof Variant.FanOut) {
            return List.of(Metric.END_TO_END_P99_MS);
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
