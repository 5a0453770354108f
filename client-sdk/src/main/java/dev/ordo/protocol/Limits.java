package dev.ordo.protocol;

/** The bounds that clients and brokers both enforce. */
public final class Limits {
    /** Key, value, and the names and values of the headers, together. */
    public static final int MAX_RECORD_BYTES = 4 << 20;

    /** The body of an HTTP request. */
    public static final int MAX_REQUEST_BYTES = 16 << 20;

    public static final int MAX_BATCH_RECORDS = 500_000;

    /** An encoded batch. It leaves room for the framing of the records of a full request. */
    public static final int MAX_BATCH_BYTES = 24 << 20;

    /** Per producer and log. A shard remembers its answers to this many batches. */
    public static final int MAX_BATCHES_IN_FLIGHT = 8;

    public static final int MAX_SHARDS = 1_000;

    private Limits() {}

    /** Throws {@code too_large} unless a record may hold this many bytes. */
    public static void checkRecordBytes(long bytes) {
        if (bytes > MAX_RECORD_BYTES) {
            throw ProblemException.tooLarge(
                    "a record of %d bytes is over the limit of %s for key, value and headers together; split it"
                            .formatted(bytes, Units.formatSize(MAX_RECORD_BYTES)),
                    MAX_RECORD_BYTES);
        }
    }

    /** Throws {@code too_large} unless a batch may be this large. */
    static void checkBatch(int records, long bytes) {
        if (records > MAX_BATCH_RECORDS) {
            throw ProblemException.tooLarge(
                    "one append holds at most %d records; send fewer at a time".formatted(MAX_BATCH_RECORDS),
                    MAX_BATCH_RECORDS);
        }
        if (bytes > MAX_BATCH_BYTES) {
            throw ProblemException.tooLarge(
                    "one append holds at most %s once encoded; send less at a time"
                            .formatted(Units.formatSize(MAX_BATCH_BYTES)),
                    MAX_BATCH_BYTES);
        }
    }
}
