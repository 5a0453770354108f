package dev.ordo.client;

import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Where a reader starts. On a whole sharded topic it applies to each shard. */
public final class From {
    private enum Kind {
        OFFSET,
        SINCE,
        LAST
    }

    private final Kind kind;
    private final long amount;

    private From(Kind kind, long amount) {
        if (amount < 0) {
            throw OrdoException.invalid("a reader's offset or count cannot be negative, as %d is".formatted(amount));
        }
        this.kind = kind;
        this.amount = amount;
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
        return new From(Kind.OFFSET, offset);
    }

    /** The first record whose timestamp is not before this time. */
    public static From since(Instant time) {
        return new From(
                Kind.SINCE,
                TimeUnit.MILLISECONDS.convert(
                        Duration.between(Instant.EPOCH, time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time)));
    }

    /** This many records before the tail, or as many as there are. */
    public static From last(long records) {
        return new From(Kind.LAST, records);
    }

    boolean needsOneLog() {
        return kind == Kind.OFFSET;
    }

    /** The offset that this means in a log with these bounds. */
    CompletableFuture<Long> resolve(Streams streams, LogId log, Message.Bounds bounds) {
        return switch (kind) {
            case OFFSET -> CompletableFuture.completedFuture(within(bounds));
            case SINCE ->
                streams.ask(new Message.Locate(log, amount), Message.Located.class)
                        .thenApply(Message.Located::offset);
            case LAST ->
                CompletableFuture.completedFuture(Math.max(bounds.startOffset(), bounds.nextOffset() - amount));
        };
    }

    private long within(Message.Bounds bounds) {
        if (amount < bounds.startOffset()) {
            String detail = "offset %d is no longer kept; the log starts at %d".formatted(amount, bounds.startOffset());
            throw new ProblemException(
                    Problem.of(ErrorCode.OFFSET_TRIMMED, detail).with("start_offset", bounds.startOffset()));
        }
        if (amount > bounds.nextOffset()) {
            String detail = "offset %d is past the end of the log; start at %d or before"
                    .formatted(amount, bounds.nextOffset());
            throw new ProblemException(
                    Problem.of(ErrorCode.OFFSET_BEYOND_TAIL, detail).with("next_offset", bounds.nextOffset()));
        }
        return amount;
    }
}
