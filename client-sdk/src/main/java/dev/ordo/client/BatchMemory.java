package dev.ordo.client;

import dev.ordo.client.transport.Deadline;
import dev.ordo.protocol.Limits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The arrays of one producer's batches: how much is in use, and the spare ones. Thread-safe.
 *
 * <p>Senders wait before they add a record, not before each allocation, so use can pass the limit by one batch for each
 * sending thread. In return a record of any legal size fits any limit.
 */
final class BatchMemory {
    /** Sizes stay this far under a power of two, to leave room for the array's own header. */
    private static final int SLACK_BYTES = 64;

    private static final int LARGEST_SIZE_CLASS = 19;

    /** Just under 512 KiB, from where G1 gives an array regions of its own, here and in a broker. */
    static final int FULL_BATCH_BYTES = (1 << LARGEST_SIZE_CLASS) - 4 * SLACK_BYTES;

    /** A smaller array is cheaper to allocate than to keep. */
    private static final int SMALLEST_SPARE_BYTES = 4_000;

    private final long limit;
    private final long firstBytes;
    private final List<Deque<byte[]>> spares = Stream.<Deque<byte[]>>generate(ArrayDeque::new)
            .limit(LARGEST_SIZE_CLASS + 1)
            .toList();
    private long spareBytes;
    private long usedBytes;
    private volatile boolean full;

    BatchMemory(long limit, int logs) {
        this.limit = limit;
        firstBytes = Math.min(FULL_BATCH_BYTES, limit / logs / 4);
    }

    /** The most that a batch should take before it needs it. With many logs, empty space would crowd out records. */
    long firstBytes() {
        return firstBytes;
    }

    boolean isFull() {
        return full;
    }

    /** Returns whether there was room before the deadline. */
    synchronized boolean awaitRoom(Deadline deadline) throws InterruptedException {
        while (full && !deadline.hasPassed()) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline.remainingNanos());
        }
        return !full;
    }

    /** An array of at least this size, with any content. */
    synchronized byte[] allocate(long bytes) {
        byte[] array;
        if (bytes > FULL_BATCH_BYTES) {
            array = new byte[(int) Math.min(bytes, Limits.MAX_BATCH_BYTES)];
        } else {
            int sizeClass = sizeClass((int) bytes);
            array = spares.get(sizeClass).poll();
            if (array == null) {
                array = new byte[sizeOf(sizeClass)];
            } else {
                spareBytes -= array.length;
            }
        }
        charge(array.length);
        return array;
    }

    synchronized void charge(long bytes) {
        usedBytes += bytes;
        full = usedBytes >= limit;
    }

    /** Takes back an array, and what was charged beside it. */
    synchronized void free(byte[] array, boolean reusable, long chargedBytes) {
        int sizeClass = sizeClass(array.length);
        boolean standard = sizeClass <= LARGEST_SIZE_CLASS && array.length == sizeOf(sizeClass);
        if (reusable && standard && array.length >= SMALLEST_SPARE_BYTES && spareBytes + array.length <= limit / 2) {
            spares.get(sizeClass).push(array);
            spareBytes += array.length;
        }
        boolean wasFull = full;
        charge(-(array.length + chargedBytes));
        if (wasFull && !full) {
            notifyAll();
        }
    }

    private static int sizeClass(int bytes) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(bytes + SLACK_BYTES - 1);
    }

    private static int sizeOf(int sizeClass) {
        return (1 << sizeClass) - SLACK_BYTES;
    }
}
