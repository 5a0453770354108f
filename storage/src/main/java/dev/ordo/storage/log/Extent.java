package dev.ordo.storage.log;

/**
 * The part of a segment that counts. Its file can hold more at either end: what a copy fetched twice, or what was
 * appended after a checkpoint.
 *
 * @param startPosition the first byte of the first excerpt that counts
 * @param endPosition the byte after the last excerpt that counts
 */
record Extent(
        long segmentId, long firstOffset, long nextOffset, int startPosition, int endPosition, long lastTimestamp) {
    /** A segment that is about to get its first excerpt. */
    static Extent before(long segmentId, Excerpt first) {
        return new Extent(segmentId, first.firstOffset(), first.firstOffset(), 0, 0, first.timestamp());
    }

    /** Stands for records that this replica should have and could not get. It has no files, and so reads as damage. */
    static Extent hole(long segmentId, OffsetRange offsets) {
        return new Extent(segmentId, offsets.start(), offsets.end(), 0, 0, 0);
    }

    boolean isHole() {
        return endPosition == 0 && firstOffset < nextOffset;
    }

    boolean isEmpty() {
        return firstOffset == nextOffset;
    }

    OffsetRange offsets() {
        return new OffsetRange(firstOffset, nextOffset);
    }

    /** For where the excerpt before the offset is damaged, so that its end and its time are unknown. */
    Extent endingAt(long offset) {
        return new Extent(segmentId, firstOffset, offset, startPosition, endPosition, lastTimestamp);
    }

    Extent startingAt(long offset, int position) {
        return new Extent(segmentId, offset, nextOffset, position, endPosition, lastTimestamp);
    }

    Extent endingWith(Excerpt last, int position) {
        return new Extent(segmentId, firstOffset, last.nextOffset(), startPosition, position, last.timestamp());
    }
}
