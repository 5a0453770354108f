package dev.ordo.ops.faults.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.protocol.Partitioner;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One of the logs that a run writes to.
 *
 * @param key what all its records have as their key, which routes them here; null in a global topic
 */
public record Log(String topic, int shard, String key) {
    public static final Log GLOBAL = new Log("ledger", 0, null);
    public static final List<Log> SHARDS = shardsOf("orders", 4);
    /** They share a topic, so that a routed append can be taken by one and refused by the other. */
    public static final List<Log> CONTESTED = shardsOf("seats", 2);

    public static final Log RACED = CONTESTED.get(0);
    public static final Log FENCED = CONTESTED.get(1);
    public static final Log TRIMMED = new Log("recent", 0, null);
    public static final Log CAPPED = new Log("capped", 0, null);
    /** No client knows of it. It has several shards, and takes only the records that a fault strands there. */
    public static final Log IDLE = new Log("idle", 0, null);

    /** The {@code retention.max_bytes} of {@link #CAPPED}. */
    public static final int CAP_BYTES = 2 << 20;

    /** Those that take most of the load, and keep all of it. */
    public static final List<Log> BUSY =
            Stream.concat(Stream.of(GLOBAL), SHARDS.stream()).toList();

    public static final List<Log> SHRINKING = List.of(TRIMMED, CAPPED);
    public static final List<List<Log>> TOPICS =
            List.of(List.of(GLOBAL), SHARDS, CONTESTED, List.of(TRIMMED), List.of(CAPPED));
    public static final List<Log> ALL = TOPICS.stream().flatMap(List::stream).toList();

    private static List<Log> shardsOf(String topic, int shards) {
        return IntStream.range(0, shards)
                .mapToObj(shard -> new Log(topic, shard, keyFor(shard, shards)))
                .toList();
    }

    private static String keyFor(int shard, int shards) {
        return IntStream.iterate(0, n -> n + 1)
                .mapToObj(n -> "k" + n)
                .filter(key -> Partitioner.shard(key.getBytes(UTF_8), shards) == shard)
                .findFirst()
                .orElseThrow();
    }

    public boolean isGlobal() {
        return key == null;
    }

    /** Whether trims or retention take its oldest records. */
    public boolean shrinks() {
        return SHRINKING.contains(this);
    }

    public String topicPath() {
        return "/v1/topics/" + topic;
    }

    public String path() {
        return isGlobal() ? topicPath() : topicPath() + "/shards/" + shard;
    }

    @Override
    public String toString() {
        return topic + "/" + shard;
    }
}
