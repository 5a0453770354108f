package dev.ordo.client;

import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.TopicSettings;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** What a new topic should be like. Whatever it leaves unsaid is the broker's choice. */
public record TopicSpec(TopicSettings settings) {
    public static TopicSpec defaults() {
        return new TopicSpec(new TopicSettings(null, null, null, null));
    }

    /** One order for the whole topic. */
    public static TopicSpec global() {
        return defaults().withOrdering(Ordering.GLOBAL);
    }

    /** One order per shard. Records with the same key share a shard. */
    public static TopicSpec sharded(int shards) {
        return defaults().withOrdering(Ordering.SHARDED).withShards(shards);
    }

    public TopicSpec withOrdering(Ordering ordering) {
        return new TopicSpec(new TopicSettings(ordering, settings.shards(), settings.replicas(), settings.batch()));
    }

    public TopicSpec withShards(int shards) {
        return new TopicSpec(new TopicSettings(settings.ordering(), shards, settings.replicas(), settings.batch()));
    }

    public TopicSpec withReplicas(int replicas) {
        return new TopicSpec(new TopicSettings(settings.ordering(), settings.shards(), replicas, settings.batch()));
    }

    /** How long a shard waits for more appends before it replicates what it has. */
    public TopicSpec withLinger(Duration linger) {
        int millis = (int) Math.max(-1, Math.min(TimeUnit.MILLISECONDS.convert(linger), Integer.MAX_VALUE));
        return withBatch(new TopicSettings.Batch(millis, batch().maxRecords(), batch().maxBytes()));
    }

    /** How many records a shard merges into one write. */
    public TopicSpec withBatchMaxRecords(int records) {
        return withBatch(new TopicSettings.Batch(batch().lingerMs(), records, batch().maxBytes()));
    }

    /** How many bytes a shard merges into one write. */
    public TopicSpec withBatchMaxBytes(int bytes) {
        return withBatch(new TopicSettings.Batch(batch().lingerMs(), batch().maxRecords(), bytes));
    }

    private TopicSettings.Batch batch() {
        return Objects.requireNonNullElse(settings.batch(), new TopicSettings.Batch(null, null, null));
    }

    private TopicSpec withBatch(TopicSettings.Batch batch) {
        return new TopicSpec(new TopicSettings(settings.ordering(), settings.shards(), settings.replicas(), batch));
    }
}
