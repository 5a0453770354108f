package dev.ordo.storage.log;

/**
 * The part of a segment that counts. Its file can hold more at either end: what a copy fetched twice, or what was
 * appended after a checkpoint.
 *
 * @param endPosition the byte after the last excerpt that counts
 */
record Extent(long segmentId, long firstOffset, long nextOffset, int endPosition, long lastTimestamp) {
    Extent startingAt(long offset) {
        return new Extent(segmentId, offset, nextOffset, endPosition, lastTimestamp);
    }

    Extent endingWith(Excerpt last, int position) {
        return new Extent(segmentId, firstOffset, last.nextOffset(), position, last.timestamp());
    }
}
