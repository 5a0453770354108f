package dev.ordo.protocol;

/**
 * How a producer packs the records of its batches. Brokers store and replicate a batch as it was sent, and readers
 * never see the difference. A batch that is tiny, or that would hardly shrink, is sent as it is.
 */
public enum Compression {
    /** The least CPU for the producer and its readers. */
    NONE,
    /** In plain Java, so it runs anywhere. */
    LZ4,
    /** Smaller batches for no more CPU, by a native library. Java 24 and later warn when it loads, unless native access is enabled. */
    ZSTD
}
