package dev.ordo.ops.bench;

import static dev.ordo.client.TopicSpec.global;
import static dev.ordo.client.TopicSpec.sharded;
import static dev.ordo.ops.bench.Metric.ACK_MAX_MS;
import static dev.ordo.ops.bench.Metric.ACK_P50_MS;
import static dev.ordo.ops.bench.Metric.ACK_P99_MS;
import static dev.ordo.ops.bench.Metric.END_TO_END_P99_MS;
import static dev.ordo.ops.bench.Metric.RECORDS_PER_SECOND;

import dev.ordo.client.TopicSpec;
import dev.ordo.ops.bench.Failover.Outage;
import dev.ordo.ops.bench.Workload.Chore;
import dev.ordo.ops.bench.Workload.Pace;
import dev.ordo.ops.bench.Workload.Variant;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.protocol.Compression;
import dev.ordo.protocol.Limits;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every {@link Workload} that there is. */
final class Workloads {
    private static final Pace BULK = new Pace.Bulk();
    private static final Pace LIGHT = new Pace.Rate(1_000);
    private static final TopicSpec GLOBAL_6 = global(6);

    static final Workload BULK_SHARDED = Workload.of("bulk-sharded", 100, sharded(12), BULK);
    static final Workload MANY_WRITERS = Workload.of("many-writers", 100, sharded(12), new Pace.Window(64));
    static final Workload REPLAY_UNCACHED =
            Workload.of("replay-uncached", 1024, sharded(12), BULK).with(new Variant.Replay(false, false));
    static final Workload REPLICA_COPY = Workload.of("replica-copy", 1024, global().withReplicas(1), BULK)
            .with(new Variant.Copy())
            .judgedBy(Metric.COPY_MB_PER_SECOND, Metric.BUFFERED_DISK_MB_PER_SECOND, Metric.DIRECT_DISK_MB_PER_SECOND);
    static final String LINGER = "linger";

    /** What runs when no workload is named. */
    private static final List<Workload> USUAL = List.of(
            Workload.of("bulk-global", 100, global(), BULK),
            BULK_SHARDED,
            Workload.of("bulk-large", 1024, sharded(12), BULK),
            Workload.of("one-writer", 100, global(), new Pace.OneAtATime()),
            MANY_WRITERS,
            Workload.of("steady", 1024, sharded(12), new Pace.Rate(10_000)),
            Workload.of("wide-bulk", 1024, sharded(300), BULK),
            Workload.of("http-batch", 100, sharded(12), BULK).with(new Variant.OverHttp(500, 30)),
            Workload.of("http-single", 100, sharded(12), new Pace.Window(64)).with(new Variant.OverHttp(1, 64)),
            fanOut("one-reader", 1),
            fanOut("fan-out", 1_000),
            Workload.of("replay", 1024, sharded(12), BULK).with(new Variant.Replay(true, false)),
            REPLAY_UNCACHED,
            Workload.of("group-replay", 1024, sharded(12), BULK).with(new Variant.Replay(true, true)),
            Workload.of("rebalance", 100, sharded(300), LIGHT)
                    .with(new Variant.Rebalance(100))
                    .judgedBy(Metric.SETTLE_MAX_POLLS, Metric.SETTLE_MAX_MS, END_TO_END_P99_MS),
            outage("failover", 12, new Variant.Fault(Outage.KILL)));

    private static final List<Workload> ONLY_IF_NAMED = List.of(
            outage("failover-pause", 12, new Variant.Fault(Outage.PAUSE)),
            outage("wide-failover", 300, new Variant.Fault(Outage.KILL)),
            outage("wide-failover-pause", 300, new Variant.Fault(Outage.PAUSE)),
            Workload.of("wide-steady", 1024, sharded(300), new Pace.Rate(10_000)),
            Workload.of("start", 100, global(), new Pace.OneAtATime())
                    .with(new Variant.Start())
                    .judgedBy(Metric.FIRST_ACK_MS, Metric.RESIDENT_MIB_PER_BROKER));

    /** These too run only if named, and no other system has their like. */
    private static final List<Workload> ORDO_ALONE = Stream.of(
                    Stream.of(
                            orderBulk("global-1", global()),
                            orderBulk("sharded-6", sharded(6)),
                            orderBulk("global-6", GLOBAL_6),
                            orderAck("global-1", global()),
                            orderAck("global-6", GLOBAL_6)),
                    Stream.of(100, 1_000, 10_000, 100_000).map(Workloads::orderLoad),
                    Stream.of(1, 10, 100).map(Workloads::orderCost),
                    Stream.of(0, 1, 5, 20)
                            .flatMap(millis -> Stream.of(4, 32, 256).map(writers -> linger(millis, writers))),
                    Stream.of(
                            outage("rolling-restart", 12, new Variant.RollingRestart()),
                            Workload.of("wide-status", 100, sharded(1_000), new Pace.Rate(100))
                                    .with(new Variant.Watched())
                                    .judgedBy(Metric.METRICS_MAX_MS, Metric.STATUS_MAX_MS),
                            REPLICA_COPY,
                            outage("widest-failover", 1_000, new Variant.Fault(Outage.KILL))),
                    Stream.of(
                            shape("10B", 10),
                            shape("64KiB", 64 << 10),
                            shape("1MiB", 1 << 20),
                            shape("4MiB", Limits.MAX_RECORD_BYTES - Payloads.KEY_BYTES),
                            shape("skewed", 100).with(new Variant.Skewed()),
                            shape("100-producers", 100).from(100),
                            shape("json", 1024).with(new Variant.Text(Compression.NONE)),
                            shape("json-lz4", 1024).with(new Variant.Text(Compression.LZ4)),
                            shape("json-zstd", 1024).with(new Variant.Text(Compression.ZSTD)),
                            hop("leader", true),
                            hop("follower", false),
                            kept("1GB", 12, 1_000_000_000L),
                            kept("10GB", 12, 10_000_000_000L),
                            kept("1000-shards", 1_000, 0)),
                    Stream.of(Chore.values()).map(Workloads::beside))
            .flatMap(Function.identity())
            .toList();

    /** What {@code --workload} lists in its help. */
    static final class Families implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return all().map(Workload::family).distinct().iterator();
        }
    }

    private Workloads() {}

    /** Only brokers that the benchmark started can fail or lose their cache. */
    static List<Workload> usual(boolean ownBrokers) {
        return USUAL.stream()
                .filter(workload -> ownBrokers || !workload.name().matches("failover|replay-uncached"))
                .toList();
    }

    /** One workload, or a whole family. */
    static List<Workload> named(String name) {
        List<Workload> found = all().filter(
                        workload -> name.equalsIgnoreCase(workload.name()) || name.equalsIgnoreCase(workload.family()))
                .toList();
        if (found.isEmpty()) {
            throw Failure.usage(
                    "there is no workload '%s': choose from %s".formatted(name, String.join(", ", new Families())));
        }
        return found;
    }

    /** What another system runs in its place, through its own client. */
    static Optional<Workload> onPeer(Workload workload) {
        return switch (workload.name()) {
            case "http-batch" -> Optional.of(BULK_SHARDED);
            case "http-single" -> Optional.of(MANY_WRITERS);
            case "one-reader", "fan-out", "group-replay", "rebalance" -> Optional.empty();
            default -> ORDO_ALONE.contains(workload) ? Optional.empty() : Optional.of(workload);
        };
    }

    /** Whether its figures are also given as multiples of those of the others in its family. */
    static boolean isComparedWithItsFamily(Workload workload) {
        return workload.name().endsWith("/global-6");
    }

    private static Stream<Workload> all() {
        return Stream.of(USUAL, ONLY_IF_NAMED, ORDO_ALONE).flatMap(List::stream);
    }

    private static Workload fanOut(String name, int readers) {
        return Workload.of(name, 100, global(), new Pace.Rate(100))
                .with(new Variant.FanOut(readers))
                .judgedBy(END_TO_END_P99_MS);
    }

    /** Light, so that the wait is that for a new leader, and not for a backlog to clear. */
    private static Workload outage(String name, int shards, Variant variant) {
        return Workload.of(name, 100, sharded(shards), LIGHT).with(variant).judgedBy(ACK_MAX_MS);
    }

    private static Workload shape(String member, int valueBytes) {
        return Workload.of("shape/" + member, valueBytes, sharded(12), BULK)
                .judgedBy(RECORDS_PER_SECOND, Metric.MB_PER_SECOND);
    }

    private static Workload hop(String member, boolean toLeader) {
        return Workload.of("hop/" + member, 100, global(), new Pace.OneAtATime())
                .with(new Variant.Hop(toLeader))
                .judgedBy(ACK_P50_MS, ACK_P99_MS);
    }

    private static Workload kept(String member, int shards, long bytes) {
        return Workload.of("kept/" + member, 1024, sharded(shards), BULK)
                .with(new Variant.Kept(bytes))
                .judgedBy(
                        Metric.CREATE_MS,
                        Metric.IDLE_CPU_PERCENT,
                        Metric.RESIDENT_MIB_PER_BROKER,
                        Metric.SEEK_MS,
                        ACK_P50_MS,
                        Metric.RESTART_MS);
    }

    private static Workload beside(Chore chore) {
        return Workload.of("beside/" + chore.name().toLowerCase(Locale.ROOT), 1024, sharded(12), LIGHT)
                .with(new Variant.Beside(chore))
                .judgedBy(ACK_P50_MS, ACK_P99_MS, ACK_MAX_MS);
    }

    private static Workload orderBulk(String member, TopicSpec topic) {
        return Workload.of("order-bulk/" + member, 100, topic, BULK)
                .from(6)
                .judgedBy(
                        RECORDS_PER_SECOND,
                        Metric.BUSIEST_CPU_US_PER_RECORD,
                        Metric.BUSIEST_NETWORK_BYTES_PER_RECORD,
                        Metric.BUSIEST_DISK_BYTES_PER_RECORD,
                        Metric.SEQUENCER_ENTRIES_PER_SECOND);
    }

    private static Workload orderAck(String member, TopicSpec topic) {
        return Workload.of("order-ack/" + member, 100, topic, new Pace.OneAtATime())
                .judgedBy(ACK_P50_MS, ACK_P99_MS);
    }

    private static Workload orderLoad(int perSecond) {
        return Workload.of("order-load/" + perSecond, 100, GLOBAL_6, new Pace.Rate(perSecond))
                .from(6)
                .judgedBy(RECORDS_PER_SECOND, Metric.SEQUENCER_ENTRIES_PER_SECOND, ACK_P50_MS, ACK_P99_MS);
    }

    /** With a producer for each record in flight, none has two to merge. The linger lets every entry fill. */
    private static Workload orderCost(int maxRecords) {
        TopicSpec topic = global().withBatchMaxRecords(maxRecords).withLinger(Duration.ofMillis(200));
        return Workload.of("order-cost/" + maxRecords, 100, topic, new Pace.Counted(1_000, 256))
                .from(256)
                .judgedBy(Metric.SHARD_ENTRIES, Metric.PEER_MESSAGES, Metric.ELAPSED_MS);
    }

    private static Workload linger(int millis, int writers) {
        TopicSpec topic = global().withLinger(Duration.ofMillis(millis));
        return Workload.of(LINGER + "/" + millis + "ms-" + writers, 100, topic, new Pace.Window(writers))
                .from(writers)
                .judgedBy(RECORDS_PER_SECOND, ACK_P50_MS, ACK_P99_MS, Metric.RECORDS_PER_ENTRY);
    }
}
