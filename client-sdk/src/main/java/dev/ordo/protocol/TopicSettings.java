package dev.ordo.protocol;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The body of a request to create a topic. A null leaves the choice to the broker. */
public record TopicSettings(
        @Nullable Ordering ordering,
        @Nullable Integer shards,
        @Nullable Integer replicas,
        @Nullable Batch batch,
        @Nullable Retention retention,
        @Nullable Duration idempotencyWindow) {

    /** With no retention, and the default idempotency window. */
    public TopicSettings(
            @Nullable Ordering ordering, @Nullable Integer shards, @Nullable Integer replicas, @Nullable Batch batch) {
        this(ordering, shards, replicas, batch, null, null);
    }

    /** Bounds on how a shard merges appends. */
    public record Batch(
            @Nullable Integer lingerMs,
            @Nullable Integer maxRecords,

            @JsonDeserialize(using = Quantities.SmallSize.class) @Nullable
            Integer maxBytes) {}
}
