package dev.ordo.protocol;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A topic's settings, and where its shards are. The id is never used again, even if the name is. */
public record TopicDescription(
        String name,
        UUID id,
        Ordering ordering,
        int shards,
        int replicas,
        BatchSettings batch,
        Retention retention,
        Duration idempotencyWindow,
        List<Placement> placement,
        @Nullable Sequencer sequencer) {

    /** The brokers that order the shards of a global topic that has several. The leader is null while none is known. */
    @JsonInclude(JsonInclude.Include.ALWAYS)
    public record Sequencer(@Nullable Integer leader, List<Integer> replicas) {}

    /** How many orders it has: one if it is global, over however many shards. */
    public int logs() {
        return ordering.logs(shards);
    }

    /** The brokers that hold a shard. The leader is null while none is known. */
    @JsonInclude(JsonInclude.Include.ALWAYS)
    public record Placement(int shard, @Nullable Integer leader, List<Integer> replicas) {}
}
