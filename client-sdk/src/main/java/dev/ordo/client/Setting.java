package dev.ordo.client;

/** A setting that a live topic can have back at its default, through {@link Topic#alter}. */
public enum Setting {
    /** Three by default, or fewer in a smaller cluster. */
    REPLICAS("replicas"),
    /** By default no record is too old. */
    MAX_AGE("retention.max_age"),
    /** By default no log is too large. */
    MAX_BYTES("retention.max_bytes"),
    /** Five minutes by default. */
    IDEMPOTENCY_WINDOW("idempotency_window"),
    /** None by default. */
    LINGER("batch.linger_ms"),
    /** 100,000 by default. */
    BATCH_MAX_RECORDS("batch.max_records"),
    /** 1 MiB by default. */
    BATCH_MAX_BYTES("batch.max_bytes");

    final String field;

    Setting(String field) {
        this.field = field;
    }
}
