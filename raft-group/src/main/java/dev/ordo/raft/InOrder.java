package dev.ordo.raft;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs tasks that may block one after another, on a worker that it holds only while it has any. They must not throw. */
final class InOrder implements Executor {
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unfinished = new AtomicInteger();

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
        if (unfinished.getAndIncrement() == 0) {
            Workers.POOL.execute(() -> {
                do {
                    tasks.remove().run();
                } while (unfinished.decrementAndGet() > 0);
            });
        }
    }

    boolean isIdle() {
        return unfinished.get() == 0;
    }
}
