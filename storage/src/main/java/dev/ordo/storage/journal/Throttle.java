package dev.ordo.storage.journal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

/**
 * Holds appends back while the journal is far over its budget, or out of disk space, and checkpoints are catching up.
 *
 * <p>No wait is open-ended. The thread that appends for a group is also the one that truncates it, so a group that holds
 * the oldest file is only slowed, or it would wait for itself.
 */
final class Throttle {
    private static final long HOLDER_WAIT_NANOS = MILLISECONDS.toNanos(50);
    private static final long OTHERS_WAIT_NANOS = MILLISECONDS.toNanos(500);

    private final FileRing ring;
    private final long limitBytes;
    private volatile boolean reclaimingCanProgress = true;

    Throttle(FileRing ring, JournalOptions options) {
        this.ring = ring;
        this.limitBytes = options.budgetBytes() + options.budgetBytes() / 2;
    }

    void admit(GroupState group) {
        if (isShut()) {
            await(group.holds(ring.inUse().get(0).turn()) ? HOLDER_WAIT_NANOS : OTHERS_WAIT_NANOS);
        }
    }

    private synchronized void await(long nanos) {
        long deadline = System.nanoTime() + nanos;
        try {
            for (long left = nanos; left > 0 && isShut(); left = deadline - System.nanoTime()) {
                NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean isShut() {
        return (ring.dependsOnReclaiming() || ring.bytesInUse() > limitBytes) && reclaimingCanProgress;
    }

    /** Called after each attempt to reclaim files. Waiting is pointless while the journal is full of live entries. */
    synchronized void update(boolean canProgress) {
        reclaimingCanProgress = canProgress;
        if (!isShut()) {
            notifyAll();
        }
    }
}
