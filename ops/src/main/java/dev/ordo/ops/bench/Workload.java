package dev.ordo.ops.bench;

import static java.util.Objects.requireNonNullElse;

import dev.ordo.client.TopicSpec;
import dev.ordo.ops.bench.Failover.Outage;
import dev.ordo.protocol.Compression;
import java.util.List;

/**
 * What is sent, to which kind of topic, and at what pace. {@link Workloads} lists them.
 *
 * @param name {@code FAMILY/MEMBER} for one of several that belong together
 * @param producers each has its share of the keys, and one thread feeds them in turn
 * @param headlines what it is judged by. Producer settings are chosen by the first
 */
public record Workload(
        String name,
        int valueBytes,
        TopicSpec topic,
        int producers,
        Pace pace,
        Variant variant,
        List<Metric> headlines) {
    sealed interface Pace {
        /** As fast as the producer accepts records. */
        record Bulk() implements Pace {}

        /** The sender waits for each record's acknowledgement. */
        record OneAtATime() implements Pace {}

        /** A record is sent whenever fewer than this many await their acknowledgement. */
        record Window(int inFlight) implements Pace {}

        /** A window, for exactly this many records however long they take. */
        record Counted(int records, int inFlight) implements Pace {}

        /** Records fall due evenly, whatever became of the earlier ones. */
        record Rate(int perSecond) implements Pace {}
    }

    /** What sets a workload apart from producers and a reader, of the system's own client, on a sound cluster. */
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

        /** A run lasts until every broker has been stopped and started in turn. */
        record RollingRestart() implements Variant {}

        /** Every broker is asked for its metrics and its view of the cluster meanwhile. */
        record Watched() implements Variant {}

        /** A backlog gets one more replica. */
        record Copy() implements Variant {}

        /** A run starts a new cluster. */
        record Start() implements Variant {}

        /** Half of all records have one key, a quarter the next, and so on. */
        record Skewed() implements Variant {}

        /** Values are JSON that compresses well. */
        record Text(Compression compression) implements Variant {}

        /** Every request is posted to one broker, which leads the log or does not. */
        record Hop(boolean toLeader) implements Variant {}

        /** A run lasts as long as some heavy work on another topic. */
        record Beside(Chore chore) implements Variant {}

        /** A topic holds this many bytes, and nothing else happens to it. */
        record Kept(long bytes) implements Variant {}
    }

    enum Chore {
        NOTHING,
        REPLAY,
        COPY,
        TRIM
    }

    static Workload of(String name, int valueBytes, TopicSpec topic, Pace pace) {
        List<Metric> headlines = pace instanceof Pace.Rate
                ? List.of(Metric.ACK_P99_MS, Metric.END_TO_END_P99_MS)
                : List.of(pace instanceof Pace.OneAtATime ? Metric.ACK_P50_MS : Metric.RECORDS_PER_SECOND);
        return new Workload(name, valueBytes, topic, 1, pace, new Variant.Plain(), headlines);
    }

    Workload with(Variant other) {
        return new Workload(name, valueBytes, topic, producers, pace, other, headlines);
    }

    Workload from(int count) {
        return new Workload(name, valueBytes, topic, count, pace, variant, headlines);
    }

    Workload judgedBy(Metric... metrics) {
        return new Workload(name, valueBytes, topic, producers, pace, variant, List.of(metrics));
    }

    String family() {
        return name.replaceFirst("/.*", "");
    }

    String member() {
        return name.replaceFirst(".*/", "");
    }

    public int shards() {
        return requireNonNullElse(topic.settings().shards(), 1);
    }

    int replicas() {
        return requireNonNullElse(topic.settings().replicas(), Contender.BROKERS);
    }

    boolean isBulk() {
        return pace instanceof Pace.Bulk;
    }

    @Override
    public String toString() {
        return name;
    }
}
