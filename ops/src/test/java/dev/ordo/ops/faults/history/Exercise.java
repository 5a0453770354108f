package dev.ordo.ops.faults.history;

/** What clients must have met, or the run has not tested it. None of it needs a fault, so a run can wait for it. */
public enum Exercise {
    KEYS_RECOGNISED,
    KEY_REUSES_REFUSED,
    PARTIALS_COMPLETED,
    CONDITIONS_WON,
    CONFLICTS,
    FENCES,
    FENCED_REFUSALS,
    TRIMS,
    RETENTION_TRIMS,
    TRIMMED_READS_REFUSED,
    SSE_RESUMED,
    NDJSON_RESUMED,
    HAND_OVERS,
    COMMITS_REFUSED
}
