package dev.ordo.client;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The one thread on which applications' futures complete, in the order given. It ends by itself when it is idle. */
final class Callbacks {
    private static final long IDLE_SECONDS = 5;

    private final ThreadPoolExecutor executor = new ThreadPoolExecutor(
            1, 1, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), CallbackThread::new);
    private final AtomicInteger unfinished = new AtomicInteger();

    Callbacks() {
        executor.allowCoreThreadTimeOut(true);
    }

    void execute(Runnable task) {
        unfinished.incrementAndGet();
        executor.execute(() -> {
            try {
                task.run();
            } finally {
                unfinished.decrementAndGet();
            }
        });
    }

    boolean isIdle() {
        return unfinished.get() == 0;
    }

    boolean isCurrentThread() {
        return Thread.currentThread() instanceof CallbackThread thread && thread.belongsTo(this);
    }

    /** Turns what would be a deadlock into an error. */
    void requireOtherThread(String action) {
        if (isCurrentThread()) {
            throw new IllegalStateException(
                    "a send's callback cannot %s: it would wait for its own thread; use an ...Async stage"
                            .formatted(action));
        }
    }

    private final class CallbackThread extends Thread {
        CallbackThread(Runnable worker) {
            super(worker, "ordo-callbacks");
            setDaemon(true);
        }

        @SuppressWarnings("ReferenceEquality") // each client has a thread of its own
        boolean belongsTo(Callbacks callbacks) {
            return callbacks == Callbacks.this;
        }
    }
}
