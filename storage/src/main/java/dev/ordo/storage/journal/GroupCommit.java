package dev.ordo.storage.journal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets callers take turns at the disk. One who finds it idle writes at once, on its own thread. Those who arrive
 * meanwhile queue up, and the first of them then writes for all. Each waiter is woken once: to write, or to return.
 */
final class GroupCommit {
    /** Bounds how long one caller works for the others. */
    private static final long MAX_BATCH_BYTES = 64 << 20;

    private enum Stage {
        WAITING,
        WRITING,
        DURABLE,
        FAILED
    }

    private static final class Request {
        final Thread caller = Thread.currentThread();
        final Supplier<List<Change>> changes;
        final boolean opensBatch;
        volatile Stage stage = Stage.WAITING;

        Request(Supplier<List<Change>> changes, boolean opensBatch) {
            this.changes = changes;
            this.opensBatch = opensBatch;
        }

        void moveTo(Stage next) {
            stage = next;
            if (caller != Thread.currentThread()) {
                LockSupport.unpark(caller);
            }
        }
    }

    private final Consumer<List<Change>> disk;
    private final Consumer<Throwable> onFailure;

    // Guarded by this. Requests stay queued while they are written, so an empty queue means an idle disk.
    private final Deque<Request> queue = new ArrayDeque<>();
    private boolean closed;
    private volatile @Nullable Throwable failure;

    GroupCommit(Consumer<List<Change>> disk, Consumer<Throwable> onFailure) {
        this.disk = disk;
        this.onFailure = onFailure;
    }

    /** Returns when the changes are durable and applied. An interrupt does not end the wait, and stays set. */
    void commit(List<Change> changes) {
        submit(new Request(() -> changes, false));
    }

    /**
     * Commits changes that are decided when everything before them has been applied. A copy of a vote or an entry that
     * was made any earlier could land after the change that replaced it, and bring it back.
     */
    void commitCurrent(Supplier<List<Change>> changes) {
        submit(new Request(changes, true));
    }

    /** Refuses further requests, and returns when those before, and then the last action, are done. */
    void close(Runnable lastAction) {
        Request last = new Request(List::of, true);
        synchronized (this) {
            closed = true;
            enqueue(last);
        }
        await(last);
        lastAction.run();
    }

    private void submit(Request request) {
        synchronized (this) {
            if (closed) {
                throw new IllegalStateException("the journal is closed");
            }
            enqueue(request);
        }
        await(request);
        if (request.stage == Stage.WRITING) {
            writeBatch();
        }
        if (request.stage == Stage.FAILED) {
            throw new UncheckedIOException(
                    "the journal takes no more writes after a failure: " + failure, new IOException(failure));
        }
    }

    private void enqueue(Request request) {
        if (queue.isEmpty()) {
            request.stage = Stage.WRITING;
        }
        queue.add(request);
    }

    private void await(Request request) {
        boolean interrupted = false;
        while (request.stage == Stage.WAITING) {
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            request.caller.interrupt();
        }
    }

    private void writeBatch() {
        List<Request> batch = takeBatch();
        Stage outcome = Stage.FAILED;
        try {
            // After a failed fsync nobody knows what the file holds, and a second one could falsely succeed.
            if (failure == null) {
                List<Change> changes = new ArrayList<>();
                batch.forEach(request -> changes.addAll(request.changes.get()));
                disk.accept(changes);
                outcome = Stage.DURABLE;
            }
        } catch (RuntimeException | Error e) {
            fail(e);
        } finally {
            finish(batch, outcome);
        }
    }

    private synchronized List<Request> takeBatch() {
        List<Request> batch = new ArrayList<>();
        long bytes = 0;
        for (Request request : queue) {
            if (!batch.isEmpty() && (request.opensBatch || bytes > MAX_BATCH_BYTES)) {
                break;
            }
            batch.add(request);
            if (!request.opensBatch) {
                for (Change change : request.changes.get()) {
                    bytes += change.size();
                }
            }
        }
        return batch;
    }

    private void finish(List<Request> batch, Stage outcome) {
        Request next;
        synchronized (this) {
            batch.forEach(request -> queue.remove());
            next = queue.peek();
        }
        if (next != null) {
            next.moveTo(Stage.WRITING); // First, so that the disk is busy while the others are woken.
        }
        batch.forEach(request -> request.moveTo(outcome));
    }

    /** Fails every write from now on, and reports the first cause. */
    void fail(Throwable cause) {
        synchronized (this) {
            if (failure != null) {
                return;
            }
            failure = cause;
        }
        onFailure.accept(cause);
    }

    boolean hasFailed() {
        return failure != null;
    }
}
