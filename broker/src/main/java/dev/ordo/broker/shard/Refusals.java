package dev.ordo.broker.shard;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;

/** The ways in which a request to a shard fails. An outcome describes this one attempt. */
public final class Refusals {
    public static final Message.Failed NO_LEADER = notWritten(
            ErrorCode.UNAVAILABLE,
            "the shard has no leader that can reach a majority of its replicas; try again, and check /v1/cluster if it lasts");

    public static final Message.Failed LEADER_LOST = new Message.Failed(Problem.of(
                    ErrorCode.UNAVAILABLE,
                    "the shard lost its leader during the request; check /v1/cluster if it lasts")
            .withOutcome(Outcome.UNKNOWN));

    public static final Message.Failed DELETED = notWritten(ErrorCode.TOPIC_NOT_FOUND, "the topic has been deleted");

    public static final Message.Failed DISK_FULL = notWritten(
            ErrorCode.DISK_FULL,
            "the shard's brokers are nearly out of disk space; free some or delete a topic, and appends resume");

    public static final Message.Failed OVERLOADED =
            notWritten(ErrorCode.OVERLOADED, "the shard's leader has too much work waiting; slow down");

    static final Message.Failed UNKNOWN_PRODUCER = notWritten(
            ErrorCode.UNKNOWN_PRODUCER, "this shard does not know the producer, or no longer; register again");

    private Refusals() {}

    /** The limit tells it from an overload that passes in a moment. */
    static Message.Failed noRoomForKeys(int limit) {
        String detail = "the shard holds as many idempotency keys as it has room for, and drops none early; try again"
                + " later, put more records in each request, or shorten the topic's idempotency_window";
        return notWritten(Problem.of(ErrorCode.OVERLOADED, detail).with("limit", (long) limit));
    }

    public static Message.Failed negativeTrim(long before) {
        return notWritten(ErrorCode.INVALID_REQUEST, "'before' must be an offset, 0 or more, not " + before);
    }

    static Message.Failed fenced(long epoch) {
        String detail = epoch == WriterFence.NO_FENCE
                ? "the request names a writer epoch, but the log has no fence; fence it to get a new epoch"
                : "the log is fenced at writer epoch %d, which the request does not name; stop writing, or fence it to take over"
                        .formatted(epoch);
        return notWritten(Problem.of(ErrorCode.FENCED, detail).with("epoch", epoch));
    }

    static Message.Failed offsetMismatch(long expected, long nextOffset) {
        String detail = "the log's next offset is %d, not %d; read up to there, and decide again"
                .formatted(nextOffset, expected);
        return notWritten(Problem.of(ErrorCode.OFFSET_MISMATCH, detail).with("next_offset", nextOffset));
    }

    static Message.Failed keyReused(long offset) {
        return notWritten(
                ErrorCode.IDEMPOTENCY_KEY_REUSED,
                "the idempotency key was used for other records, at offset %d; give each request a key of its own"
                        .formatted(offset));
    }

    public static Message.Failed notWritten(ErrorCode code, String detail) {
        return notWritten(Problem.of(code, detail));
    }

    public static Message.Failed notWritten(Problem problem) {
        return new Message.Failed(problem.withOutcome(Outcome.NOT_WRITTEN));
    }
}
