package dev.ordo.ops.terminal;

import dev.ordo.client.Topic;
import dev.ordo.protocol.Ordering;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that narrows a sharded topic to one log. */
public final class ShardOption {
    @Option(names = "--shard", paramLabel = "N", description = "Only this shard of a sharded topic.")
    @Nullable
    Integer shard;

    public @Nullable Integer number() {
        return shard;
    }

    /** The shard that was named, or else the whole topic. */
    public Topic of(Topic topic) {
        return shard == null ? topic : topic.shard(shard);
    }

    public boolean isOneLog(Topic topic) {
        return shard != null || topic.ordering() == Ordering.GLOBAL;
    }

    /** The log that {@code need}, such as "a fence", belongs to. */
    public Topic oneLog(Topic topic, String need) {
        if (!isOneLog(topic)) {
            throw Failure.usage(
                    "%s belongs to one log, and topic '%s' is sharded: choose a shard with --shard, from 0 to %d"
                            .formatted(need, topic.name(), topic.shards() - 1));
        }
        return of(topic);
    }

    /** Each log that is meant, by its shard. A global topic is log 0. */
    public SortedMap<Integer, Topic> logs(Topic topic) {
        SortedMap<Integer, Topic> logs = new TreeMap<>();
        if (isOneLog(topic)) {
            logs.put(shard == null ? 0 : shard, of(topic));
        } else {
            for (int each = 0; each < topic.shards(); each++) {
                logs.put(each, topic.shard(each));
            }
        }
        return logs;
    }

    /** What a message calls a topic's log. */
    public static String name(Topic topic, int shard) {
        return (topic.ordering() == Ordering.GLOBAL ? "" : "shard " + shard + " of ") + "topic '" + topic.name() + "'";
    }

    /** What a message calls the {@link #oneLog}. */
    public String name(Topic topic) {
        return name(topic, shard == null ? 0 : shard);
    }
}
