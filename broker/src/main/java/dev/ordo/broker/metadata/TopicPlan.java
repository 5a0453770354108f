package dev.ordo.broker.metadata;

import static java.util.Objects.requireNonNullElse;

import dev.ordo.protocol.BatchSettings;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.TopicNames;
import dev.ordo.protocol.TopicSettings;
import java.util.Locale;
import java.util.UUID;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A request for a topic, checked. It says what topic to create, and whether one that exists will do. */
public final class TopicPlan {
    private static final int DEFAULT_SHARDS = 6;
    private static final int DEFAULT_REPLICAS = 3;
    private static final BatchSettings DEFAULT_BATCH = new BatchSettings(0, 100_000, 1 << 20);
    /** Well inside the ten seconds in which a broker answers. */
    private static final int MAX_LINGER_MILLIS = 1_000;

    private final String name;
    private final TopicSettings asked;
    private final TopicSettings.Batch batch;
    private final Ordering ordering;
    private final int shards;

    /** Throws {@code invalid_request} for what no cluster could create. */
    public TopicPlan(String name, TopicSettings asked) {
        this.name = TopicNames.check(name);
        this.asked = asked;
        batch = requireNonNullElse(asked.batch(), new TopicSettings.Batch(null, null, null));
        checkRange("shards", asked.shards(), 1, Limits.MAX_SHARDS);
        checkRange("batch.linger_ms", batch.lingerMs(), 0, MAX_LINGER_MILLIS);
        checkRange("batch.max_records", batch.maxRecords(), 1, Limits.MAX_BATCH_RECORDS);
        checkRange("batch.max_bytes", batch.maxBytes(), 1, Limits.MAX_REQUEST_BYTES);
        shards = requireNonNullElse(asked.shards(), asked.ordering() == Ordering.SHARDED ? DEFAULT_SHARDS : 1);
        ordering = requireNonNullElse(asked.ordering(), shards == 1 ? Ordering.GLOBAL : Ordering.SHARDED);
        if (ordering == Ordering.GLOBAL && shards > 1) {
            throw ProblemException.invalid(
                    "a global topic has one shard; leave 'shards' out, or set 'ordering' to sharded");
        }
    }

    /** A new topic, placed on the cluster as it is now. */
    public Topic place(UUID id, Metadata cluster, IntPredicate isUp) {
        int brokers = cluster.members().size();
        int replicas = requireNonNullElse(asked.replicas(), Math.min(DEFAULT_REPLICAS, brokers));
        if (replicas < 1 || replicas > brokers) {
            throw ProblemException.invalid(
                    "'replicas' must be from 1 to %d, the number of brokers, not %d".formatted(brokers, replicas));
        }
        BatchSettings batching = new BatchSettings(
                requireNonNullElse(batch.lingerMs(), DEFAULT_BATCH.lingerMs()),
                requireNonNullElse(batch.maxRecords(), DEFAULT_BATCH.maxRecords()),
                requireNonNullElse(batch.maxBytes(), DEFAULT_BATCH.maxBytes()));
        return new Topic(id, name, ordering, batching, new Placement(cluster).place(shards, replicas, isUp), false);
    }

    /** Throws {@code topic_exists} unless the topic has this very name, and matches every field that was given. */
    public void checkMatches(Topic existing) {
        if (!existing.name().equals(name)) {
            throw new ProblemException(
                    ErrorCode.TOPIC_EXISTS,
                    "topic '%s' exists, and names may not differ by letter case alone; use it, or pick another name"
                            .formatted(existing.name()));
        }
        checkSame("ordering", asked.ordering(), existing.ordering());
        checkSame("shards", asked.shards(), existing.shards().size());
        checkSame("replicas", asked.replicas(), existing.replicas());
        checkSame("batch.linger_ms", batch.lingerMs(), existing.batch().lingerMs());
        checkSame("batch.max_records", batch.maxRecords(), existing.batch().maxRecords());
        checkSame("batch.max_bytes", batch.maxBytes(), existing.batch().maxBytes());
    }

    private void checkSame(String field, @Nullable Object wanted, Object actual) {
        if (wanted != null && !wanted.equals(actual)) {
            String difference =
                    "'%s' %s, not %s".formatted(field, actual, wanted).toLowerCase(Locale.ROOT);
            throw new ProblemException(
                    ErrorCode.TOPIC_EXISTS,
                    "topic '%s' exists with %s; use it as it is, or pick another name".formatted(name, difference));
        }
    }

    private static void checkRange(String field, @Nullable Integer value, int min, int max) {
        if (value != null && (value < min || value > max)) {
            throw ProblemException.invalid("'%s' must be from %d to %d, not %d".formatted(field, min, max, value));
        }
    }
}
