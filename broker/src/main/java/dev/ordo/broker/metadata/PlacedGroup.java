package dev.ordo.broker.metadata;

import dev.ordo.protocol.LogId;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One of the cluster's Raft groups, and where it is.
 *
 * @param topic null for the metadata's own
 */
public record PlacedGroup(LogId log, @Nullable Topic topic, Shard shard) {
    /** Stands for the metadata's own group, which moves like any other. */
    public static final LogId METADATA = new LogId(new UUID(0, 0), 0);

    /** Which of its topic's groups it is, as in {@code 3} or {@code groups}. */
    public String part() {
        if (topic == null) {
            return "metadata";
        }
        return switch (log.shard()) {
            case LogId.COORDINATOR -> "groups";
            case LogId.SEQUENCER -> "sequencer";
            default -> Integer.toString(log.shard());
        };
    }

    /** As in {@code orders/3}. */
    public String title() {
        return topic == null ? "the metadata" : topic.name() + "/" + part();
    }
}
