package dev.ordo.ops.faults.history;

import dev.ordo.protocol.ErrorCode;

/** What the answer to an append said about its {@link Terms}. */
public enum Remark {
    NONE,
    /** This very call wrote the records. */
    FIRST,
    DUPLICATE,
    OFFSET_MISMATCH,
    FENCED,
    KEY_REUSED;

    public static Remark of(ErrorCode code) {
        return switch (code) {
            case OFFSET_MISMATCH -> OFFSET_MISMATCH;
            case FENCED -> FENCED;
            case IDEMPOTENCY_KEY_REUSED -> KEY_REUSED;
            default -> NONE;
        };
    }

    public boolean isRefusal() {
        return this == OFFSET_MISMATCH || this == FENCED || this == KEY_REUSED;
    }
}
