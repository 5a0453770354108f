package dev.ordo.ops.faults.history;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;

/** What a client was told of a fence, a lift or a trim. */
public enum Result {
    DONE,
    /** Not done, because the epoch that it named was not in force. */
    FENCED,
    NOT_DONE,
    UNKNOWN;

    public static Result of(Problem problem) {
        if (problem.outcome() != Outcome.NOT_WRITTEN) {
            return UNKNOWN;
        }
        return problem.code() == ErrorCode.FENCED ? FENCED : NOT_DONE;
    }

    public boolean mayBeDone() {
        return this == DONE || this == UNKNOWN;
    }
}
