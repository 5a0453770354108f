package dev.ordo.client;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What must be true of a log for a write to go ahead. The log decides that in its own order, so of several appends that
 * expect the same offset, one wins at most.
 *
 * <pre>{@code
 * ledger.append(events, Condition.nextOffset(57).and(Condition.epoch(3)));
 * }</pre>
 */
public final class Condition {
    private static final Condition NONE = new Condition(null, null, null);

    final @Nullable Long nextOffset;
    final @Nullable Long epoch;
    final @Nullable UUID topicId;

    private Condition(@Nullable Long nextOffset, @Nullable Long epoch, @Nullable UUID topicId) {
        this.nextOffset = nextOffset;
        this.epoch = epoch;
        this.topicId = topicId;
    }

    /** Asks for nothing. An append still fails on a log that is fenced. */
    public static Condition none() {
        return NONE;
    }

    /** The first record must get exactly this offset, or the append fails with {@link ConditionFailed}. */
    public static Condition nextOffset(long offset) {
        return new Condition(OrdoException.notNegative("an offset", offset), null, null);
    }

    /** This writer epoch must be in force, where 0 stands for no fence, or the write fails with {@link Fenced}. */
    public static Condition epoch(long epoch) {
        return new Condition(null, OrdoException.notNegative("an epoch", epoch), null);
    }

    /**
     * The topic must have this {@linkplain Topic#id id}, or the write fails with {@link TopicRecreated}. It guards an
     * offset or an epoch that was stored, against a topic that has been deleted and created again since.
     */
    public static Condition topicId(UUID id) {
        return new Condition(null, null, id);
    }

    /**
     * Both conditions at once.
     *
     * @throws InvalidRequest if they contradict each other
     */
    public Condition and(Condition other) {
        return new Condition(
                both("offset", nextOffset, other.nextOffset),
                both("epoch", epoch, other.epoch),
                both("topic id", topicId, other.topicId));
    }

    @Override
    public String toString() {
        return "Condition[nextOffset=%s, epoch=%s, topicId=%s]".formatted(nextOffset, epoch, topicId);
    }

    private static <T> @Nullable T both(String what, @Nullable T one, @Nullable T other) {
        if (one != null && other != null && !one.equals(other)) {
            throw OrdoException.invalid(
                    "a condition cannot expect both %s and %s as its %s".formatted(one, other, what));
        }
        return one != null ? one : other;
    }
}
