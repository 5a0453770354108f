package dev.ordo.broker.metadata;

import static java.util.Objects.requireNonNullElse;

import dev.ordo.protocol.BatchSettings;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Retention;
import dev.ordo.protocol.TopicSettings;
import dev.ordo.protocol.Units;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The settings that can change while a topic lives.
 *
 * @param revision counts the changes, so that older settings never pass for newer ones
 * @param replicas how many each of its Raft groups should have. Moves bring them there
 */
public record LiveSettings(
        int revision, int replicas, BatchSettings batch, Retention retention, Duration idempotencyWindow) {
    private static final int DEFAULT_REPLICAS = 3;
    private static final BatchSettings DEFAULT_BATCH = new BatchSettings(0, 100_000, 1 << 20);
    private static final Duration DEFAULT_WINDOW = Duration.ofMinutes(5);

    /** Well inside the ten seconds in which a broker answers. */
    private static final int MAX_LINGER_MILLIS = 1_000;

    private static final Duration MIN_DURATION = Duration.ofSeconds(1);
    private static final Duration MAX_WINDOW = Duration.ofDays(30);
    private static final Duration MAX_AGE = Duration.ofDays(36_500);

    /** The replicas that were asked for, or the default. Throws {@code invalid_request} if there are too few brokers. */
    static int replicasFor(TopicSettings asked, Metadata cluster) {
        int brokers = cluster.hosts().size();
        int replicas = requireNonNullElse(asked.replicas(), Math.min(DEFAULT_REPLICAS, brokers));
        if (replicas < 1 || replicas > brokers) {
            throw ProblemException.invalid(
                    "'replicas' must be from 1 to %d, the number of brokers, not %d".formatted(brokers, replicas));
        }
        return replicas;
    }

    /** Fills in the defaults. Throws {@code invalid_request} for a value that is out of range. */
    static LiveSettings of(int revision, int replicas, TopicSettings asked) {
        TopicSettings.Batch batch = requireNonNullElse(asked.batch(), new TopicSettings.Batch(null, null, null));
        Retention retention = requireNonNullElse(asked.retention(), Retention.NONE);
        checkRange("batch.linger_ms", batch.lingerMs(), 0, MAX_LINGER_MILLIS, String::valueOf);
        checkRange("batch.max_records", batch.maxRecords(), 1, Limits.MAX_BATCH_RECORDS, String::valueOf);
        checkRange("batch.max_bytes", batch.maxBytes(), 1, Limits.MAX_REQUEST_BYTES, String::valueOf);
        checkRange("idempotency_window", asked.idempotencyWindow(), MIN_DURATION, MAX_WINDOW, Units::formatDuration);
        // Elsewhere a zero often means "no limit". Here it would drop every record.
        if (Duration.ZERO.equals(retention.maxAge()) || Long.valueOf(0).equals(retention.maxBytes())) {
            throw ProblemException.invalid("a 'retention' of 0 would keep nothing; for no limit, set it to null");
        }
        checkRange("retention.max_age", retention.maxAge(), Duration.ofMillis(1), MAX_AGE, Units::formatDuration);
        return new LiveSettings(
                revision,
                replicas,
                new BatchSettings(
                        requireNonNullElse(batch.lingerMs(), DEFAULT_BATCH.lingerMs()),
                        requireNonNullElse(batch.maxRecords(), DEFAULT_BATCH.maxRecords()),
                        requireNonNullElse(batch.maxBytes(), DEFAULT_BATCH.maxBytes())),
                retention,
                requireNonNullElse(asked.idempotencyWindow(), DEFAULT_WINDOW));
    }

    /** Whether the two differ by their revisions at most. */
    public boolean isLike(LiveSettings other) {
        return other.equals(new LiveSettings(other.revision, replicas, batch, retention, idempotencyWindow));
    }

    LiveSettings withReplicas(int changed) {
        return new LiveSettings(revision, changed, batch, retention, idempotencyWindow);
    }

    static <T extends Comparable<T>> void checkRange(
            String field, @Nullable T value, T min, T max, Function<T, String> format) {
        if (value != null && (value.compareTo(min) < 0 || value.compareTo(max) > 0)) {
            throw ProblemException.invalid("'%s' must be from %s to %s, not %s"
                    .formatted(field, format.apply(min), format.apply(max), format.apply(value)));
        }
    }
}
