package dev.ordo.protocol;

import java.nio.ByteBuffer;

/**
 * Consecutive records that were stored together.
 *
 * @param timestamp the broker's time for all of them, in epoch milliseconds
 * @param batches one or more record batches, from position to limit, exactly as their producers sent them
 */
public record Span(long firstOffset, int count, long timestamp, ByteBuffer batches) {
    /** The offset just past the last record. */
    public long nextOffset() {
        return firstOffset + count;
    }
}
