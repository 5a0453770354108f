package dev.ordo.ops.faults.history;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;

/** What a client was told of a fence, a lift, a trim or a commit. */
public enum Result {
    DONE,
    /** Not done, because its epoch or its lease was not in force. */
    FENCED,
    NOT_DONE,
    UNKNOWN;

    public static Result of(Problem problem) {
        if (problem.outcome() != Outcome.NOT_WRITTEN) {
            return UNKNOWN;
        }
        return problem.code() == ErrorCode.FENCED || problem.code() == ErrorCode.LEASE_LOST ? FENCED : NOT_DONE;
    }

    public boolean mayBeDone() {
        return this == DONE || this == UNKNOWN;
    }
}
