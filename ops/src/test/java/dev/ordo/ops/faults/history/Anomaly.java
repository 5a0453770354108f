package dev.ordo.ops.faults.history;

/** A broken promise, with its evidence. */
public record Anomaly(Kind kind, String evidence) {
    /** docs/fault-testing.md says what each means. */
    public enum Kind {
        LOST,
        UNSEEN,
        DUPLICATE,
        NEVER_SENT,
        ALTERED,
        NOT_WRITTEN_APPEARS,
        WRONG_OFFSET,
        TWO_AT_ONE_OFFSET,
        GAP,
        TORN_BATCH,
        INTERLEAVED_BATCH,
        PRODUCER_ORDER,
        REAL_TIME_INVERSION,
        READER_SKIPS,
        READER_GOES_BACK,
        READ_THEN_GONE,
        STALE_TAIL,
        BAD_TIMESTAMP,
        KEY_REUSED,
        WRONG_DUPLICATE_FLAG,
        TWO_WINNERS,
        CONDITION_IGNORED,
        FALSE_REFUSAL,
        FENCED_WRITE,
        EPOCH_TWICE,
        EPOCH_GOES_BACK,
        TRIMMED_UNASKED,
        START_GOES_BACK,
        TRIMMED_SERVED,
        READER_MOVED,
        GROUP_SKIPS,
        TWO_OWNERS,
        STALE_COMMIT,
        COMMIT_GOES_BACK,
        STARTS_DIFFER,
        REPLICAS_DIFFER,
        BAD_CUT,
        UNORDERED,
        TOLERANCE_LOWERED,
        MISPLACED,
        RESTART_NOTICED,
        DAMAGED_REPLICA,
        NO_PROGRESS,
        UNEXPECTED_ANSWER,
        BROKER_EXITED,
        BROKER_ERROR,
        NO_EFFECT
    }

    @Override
    public String toString() {
        return kind + ": " + evidence;
    }
}
