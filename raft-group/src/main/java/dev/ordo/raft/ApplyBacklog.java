package dev.ordo.raft;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the entries that pile up in memory behind slow state machines.
 *
 * <p>A follower acknowledges an entry once it is in the journal, and JRaft keeps it on the heap until it is applied. So
 * nothing in Raft slows a leader down for a follower whose shard logs stall. Here, once too much has arrived during
 * applies that are still running, a group's disk thread waits for its own to end, which holds back the acknowledgement.
 */
final class ApplyBacklog {
    private static final long LIMIT_BYTES = 32 << 20;

    private final AtomicLong total = new AtomicLong();

    /** One group's part. */
    final class Share {
        private boolean applying;
        private long bytes;

        synchronized void applyStarted() {
            applying = true;
        }

        synchronized void applyEnded() {
            applying = false;
            if (bytes > 0) {
                total.addAndGet(-bytes);
                bytes = 0;
                notifyAll();
            }
        }

        synchronized void appended(long more) {
            if (!applying) {
                return;
            }
            bytes += more;
            total.addAndGet(more);
            try {
                while (bytes > 0 && total.get() > LIMIT_BYTES) {
                    wait();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
