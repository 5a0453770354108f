package dev.ordo.client;

import static java.util.Objects.requireNonNullElse;

import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.Retention;
import dev.ordo.protocol.TopicSettings;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a topic should be like. Whatever it leaves unsaid is the broker's choice for a new topic, and stays as it is for
 * one that is {@linkplain Topic#alter altered}.
 *
 * @param settings the same, as it goes to the broker
 */
public record TopicSpec(TopicSettings settings) {
    /** Says nothing. A new topic is then global, has up to three replicas, and keeps its records for ever. */
    public static TopicSpec defaults() {
        return new TopicSpec(new TopicSettings(null, null, null, null));
    }

    /** One order for the whole topic. */
    public static TopicSpec global() {
        return defaults().withOrdering(Ordering.GLOBAL);
    }

    /** One order for the whole topic, with appends spread over several shards. It takes no conditions and no fence. */
    public static TopicSpec global(int shards) {
        return global().withShards(shards);
    }

    /** One order per shard. Records with the same key share a shard. */
    public static TopicSpec sharded(int shards) {
        return defaults().withOrdering(Ordering.SHARDED).withShards(shards);
    }

    /** How far the order reaches. It is fixed at creation. */
    public TopicSpec withOrdering(Ordering ordering) {
        return withLayout(ordering, settings.shards(), settings.replicas());
    }

    /** How many shards there are. It is fixed at creation. */
    public TopicSpec withShards(int shards) {
        return withLayout(settings.ordering(), shards, settings.replicas());
    }

    /** How many brokers hold each shard. */
    public TopicSpec withReplicas(int replicas) {
        return withLayout(settings.ordering(), settings.shards(), replicas);
    }

    /** Drops records once they are this old. */
    public TopicSpec withMaxAge(Duration age) {
        return withLive(settings.batch(), new Retention(age, retention().maxBytes()), settings.idempotencyWindow());
    }

    /** Drops a log's oldest records once it holds more than this, as stored. */
    public TopicSpec withMaxBytes(long bytes) {
        return withLive(settings.batch(), new Retention(retention().maxAge(), bytes), settings.idempotencyWindow());
    }

    /** How long an append's idempotency key is remembered, at least. */
    public TopicSpec withIdempotencyWindow(Duration window) {
        return withLive(settings.batch(), settings.retention(), window);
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
        return requireNonNullElse(settings.batch(), new TopicSettings.Batch(null, null, null));
    }

    private Retention retention() {
        return requireNonNullElse(settings.retention(), Retention.NONE);
    }

    private TopicSpec withBatch(TopicSettings.Batch batch) {
        return withLive(batch, settings.retention(), settings.idempotencyWindow());
    }

    private TopicSpec withLayout(@Nullable Ordering ordering, @Nullable Integer shards, @Nullable Integer replicas) {
        return new TopicSpec(new TopicSettings(
                ordering, shards, replicas, settings.batch(), settings.retention(), settings.idempotencyWindow()));
    }

    private TopicSpec withLive(
            TopicSettings.@Nullable Batch batch, @Nullable Retention retention, @Nullable Duration window) {
        return new TopicSpec(new TopicSettings(
                settings.ordering(), settings.shards(), settings.replicas(), batch, retention, window));
    }
}
