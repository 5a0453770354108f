package dev.ordo.raft;

import dev.ordo.storage.journal.GroupLog;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * The entries that this broker has applied as a leader, and not yet written to its own journal.
 *
 * <p>Followers can commit an entry without their leader, which then answers its producer and takes more. JRaft keeps each
 * on the heap until the leader's own write ends, so a disk that stalls would fill the heap with nothing to slow it.
 */
final class JournalLag {
    private static final long LIMIT_BYTES = 32 << 20;
    private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(3);

    private record Ahead(GroupLog log, long index, int bytes, long sinceNanos) {}

    private final Deque<Ahead> oldestFirst = new ArrayDeque<>();
    /** Written under the lock. Almost always 0, and then nobody takes that. */
    private volatile long bytes;

    void applied(GroupLog log, long index, int size) {
        if (index > log.lastIndex()) {
            synchronized (this) {
                dropWritten();
                oldestFirst.add(new Ahead(log, index, size, System.nanoTime()));
                bytes = bytes + size;
            }
        }
    }

    /** Whether leaders must take no more records for now. */
    boolean isFull() {
        return bytes > LIMIT_BYTES && dropWritten() > LIMIT_BYTES;
    }

    /** Whether the others have long been doing without this broker's disk, and had better lead. */
    boolean isStalled() {
        if (bytes == 0) {
            return false;
        }
        synchronized (this) {
            return dropWritten() > 0
                    && System.nanoTime() - oldestFirst.element().sinceNanos() > STALL_NANOS;
        }
    }

    /** For a replica that has closed. */
    synchronized void forget(GroupLog log) {
        oldestFirst.removeIf(ahead -> ahead.log() == log);
        bytes = oldestFirst.stream().mapToLong(Ahead::bytes).sum();
    }

    private synchronized long dropWritten() {
        long left = bytes;
        while (!oldestFirst.isEmpty()
                && oldestFirst.element().index() <= oldestFirst.element().log().lastIndex()) {
            left -= oldestFirst.remove().bytes();
        }
        bytes = left;
        return left;
    }
}
