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

    static final Message.Failed DISK_FULL = notWritten(
            ErrorCode.DISK_FULL,
            "the shard's brokers are nearly out of disk space; free some or delete a topic, and appends resume");

    public static final Message.Failed OVERLOADED =
            notWritten(ErrorCode.OVERLOADED, "the shard's leader has too much work waiting; slow down");

    private Refusals() {}

    public static Message.Failed notWritten(ErrorCode code, String detail) {
        return notWritten(Problem.of(code, detail));
    }

    static Message.Failed notWritten(Problem problem) {
        return new Message.Failed(problem.withOutcome(Outcome.NOT_WRITTEN));
    }
}
