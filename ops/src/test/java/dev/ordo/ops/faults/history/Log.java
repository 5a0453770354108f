package dev.ordo.ops.faults.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.protocol.Partitioner;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One of the logs that a run writes to.
 *
 * @param key what all its records have as their key, which routes them here; null in the global topic
 */
public record Log(String topic, int shard, String key) {
    public static final Log GLOBAL = new Log("ledger", 0, null);
    public static final List<Log> SHARDS = shardsOf("orders", 4);
    public static final List<Log> ALL =
            Stream.concat(Stream.of(GLOBAL), SHARDS.stream()).toList();
    public static final List<List<Log>> TOPICS = List.of(List.of(GLOBAL), SHARDS);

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

    public String topicPath() {
        return "/v1/topics/" + topic;
    }

    public String path() {
        return equals(GLOBAL) ? topicPath() : topicPath() + "/shards/" + shard;
    }

    @Override
    public String toString() {
        return topic + "/" + shard;
    }
}
