package dev.ordo.client;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.CursorText;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.TopicDescription;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Where a reader starts. On a whole sharded topic it applies to each shard.
 *
 * <p>An offset or a cursor is exact: if its record is gone, the reader fails with {@link OffsetTrimmed}. The other forms
 * choose among the records that are kept, even if a trim comes just as the reader starts. From its first record on, no
 * reader ever skips one.
 */
public final class From {
    private enum Kind {
        OFFSET,
        CURSOR,
        SINCE,
        LAST
    }

    private final Kind kind;
    private final long amount;
    private final String cursor;

    private From(Kind kind, long amount, String cursor) {
        this.kind = kind;
        this.amount = OrdoException.notNegative("a reader's offset or count", amount);
        this.cursor = cursor;
    }

    /** The oldest record that is kept. */
    public static From earliest() {
        return last(Long.MAX_VALUE);
    }

    /** The first record that is written after {@code read} returns, or one written while it runs. */
    public static From latest() {
        return last(0);
    }

    /** Exactly this offset. It needs one log: a global topic, or {@link Topic#shard}. */
    public static From offset(long offset) {
        return new From(Kind.OFFSET, offset, "");
    }

    /** Exactly where a {@link Reader#cursor} stood, or a cursor of the HTTP interface, in the same topic or shard. */
    public static From cursor(String cursor) {
        return new From(Kind.CURSOR, 0, cursor);
    }

    /** The first record whose timestamp is not before this time. */
    public static From since(Instant time) {
        Duration sinceEpoch = Duration.between(Instant.EPOCH, time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time);
        return new From(Kind.SINCE, TimeUnit.MILLISECONDS.convert(sinceEpoch), "");
    }

    /** This many records before the tail, or as many as there are. */
    public static From last(long records) {
        return new From(Kind.LAST, records, "");
    }

    boolean needsOneLog() {
        return kind == Kind.OFFSET;
    }

    boolean isExact() {
        return kind == Kind.OFFSET || kind == Kind.CURSOR;
    }

    /** What this means for each of the logs. None of them is a cursor. */
    List<From> perLog(TopicDescription topic, List<LogId> logs) {
        if (kind != Kind.CURSOR) {
            return Collections.nCopies(logs.size(), this);
        }
        CursorText parsed = CursorText.parse(cursor, topic.name());
        if (!parsed.topicId().equals(topic.id())) {
            throw new ProblemException(Failures.recreated(topic));
        }
        if (!parsed.covers(logs.get(0).shard(), logs.size())) {
            String owner = parsed.offsets().length == 1 ? "shard " + parsed.firstShard() : "the whole";
            throw ProblemException.invalid(
                    "the cursor belongs to %s of topic '%s'; use it there".formatted(owner, topic.name()));
        }
        return Arrays.stream(parsed.offsets()).mapToObj(From::offset).toList();
    }

    /** The offset that this means in a log with these bounds. */
    CompletableFuture<Long> resolve(Streams streams, LogId log, Message.Bounds bounds) {
        if (kind == Kind.SINCE) {
            return streams.ask(new Message.Locate(log, amount), Message.Located.class)
                    .thenApply(Message.Located::offset);
        }
        if (kind == Kind.LAST) {
            return completedFuture(Math.max(bounds.startOffset(), bounds.nextOffset() - amount));
        }
        if (amount >= bounds.startOffset() && amount <= bounds.nextOffset()) {
            return completedFuture(amount);
        }
        Problem outside = amount < bounds.startOffset()
                ? Problem.offsetTrimmed(amount, bounds.startOffset())
                : Problem.offsetBeyondTail(amount, bounds.nextOffset());
        throw new ProblemException(outside.with("shard", log.shard()));
    }
}
