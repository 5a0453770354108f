package dev.ordo.storage.file;

/**
 * How much of a file system is kept free. <i>Free</i> bytes are those that would be left with the reserve whole.
 *
 * @param reserveBytes the size of the reserve, which finishes what is in flight if another program takes the rest
 * @param marginBytes the free bytes below which appends are refused. They are for what was accepted before that, for
 *     segments that allocate ahead, and for checkpoints
 */
record SpacePolicy(long reserveBytes, long marginBytes) {
    private static final long MAX_RESERVE_BYTES = 128 << 20;
    private static final long MAX_MARGIN_BYTES = 512 << 20;

    /** A record is written twice, so this covers appends of 500 MB/s. */
    private static final long FASTEST_BYTES_PER_MILLI = 1_000_000;

    private static final long SHORTEST_PAUSE_MILLIS = 20;
    private static final long PAUSE_WHILE_LOW_MILLIS = 200;
    private static final long LONGEST_PAUSE_MILLIS = 1000;

    static SpacePolicy forFileSystemOf(long totalBytes) {
        return new SpacePolicy(
                Math.min(MAX_RESERVE_BYTES, totalBytes / 16), Math.min(MAX_MARGIN_BYTES, totalBytes / 8));
    }

    /** Leaving takes more than entering, or writers would be let in and refused by turns. */
    boolean isLow(long freeBytes, boolean wasLow) {
        return freeBytes < (wasLow ? resumeBytes() : marginBytes);
    }

    long resumeBytes() {
        return marginBytes + marginBytes / 4;
    }

    /** Not with the last free bytes, which the next write would only have to take back. */
    boolean canRefillReserve(long freeBytes) {
        return freeBytes >= marginBytes / 4;
    }

    /** The time to the next measurement: too short for appends to get far into the margin unseen. */
    long pauseMillis(long freeBytes, boolean low) {
        long untilLow = (freeBytes - marginBytes) / FASTEST_BYTES_PER_MILLI;
        return low ? PAUSE_WHILE_LOW_MILLIS : Math.max(SHORTEST_PAUSE_MILLIS, Math.min(LONGEST_PAUSE_MILLIS, untilLow));
    }
}
