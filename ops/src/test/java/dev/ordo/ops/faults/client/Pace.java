package dev.ordo.ops.faults.client;

import java.util.concurrent.TimeUnit;

/** Holds one writer to a rate. After a stall it makes up for a little, so that a recovering cluster meets a burst. */
final class Pace {
    private static final long MOST_OWED_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final long nanosPerRecord;
    private long due = System.nanoTime();

    Pace(int recordsPerSecond) {
        nanosPerRecord = TimeUnit.SECONDS.toNanos(1) / Math.max(1, recordsPerSecond);
    }

    void await(int records) throws InterruptedException {
        long now = System.nanoTime();
        TimeUnit.NANOSECONDS.sleep(due - now);
        due = Math.max(due, now - MOST_OWED_NANOS) + records * nanosPerRecord;
    }
}
