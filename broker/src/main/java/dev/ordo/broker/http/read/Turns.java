package dev.ordo.broker.http.read;

import dev.ordo.broker.http.exchange.Loop;
import io.vertx.core.internal.ContextInternal;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The streams of one event loop that have something to do, first come first served. Writing to a thousand sockets takes
 * many milliseconds, so the loop is given back at short intervals: appends and Raft's traffic go on, and a stream late
 * in the queue is sent the records that came meanwhile in the same write.
 */
final class Turns {
    private static final long SLICE_NANOS = TimeUnit.MICROSECONDS.toNanos(300);

    private final Loop loop;
    private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean running = new AtomicBoolean();

    Turns(Loop loop) {
        this.loop = loop;
    }

    /** For any thread. */
    void add(Runnable turn) {
        queue.add(turn);
        if (running.compareAndSet(false, true)) {
            loop.execute(this::runSlice);
        }
    }

    private void runSlice() {
        long end = System.nanoTime() + SLICE_NANOS;
        try {
            for (Runnable turn; System.nanoTime() - end < 0 && (turn = queue.poll()) != null; ) {
                turn.run();
            }
        } finally {
            running.set(false);
            if (!queue.isEmpty() && running.compareAndSet(false, true)) {
                // Netty would run a plain task before it looks at the sockets again, but not a scheduled one.
                ContextInternal context = (ContextInternal) loop.context();
                context.nettyEventLoop().schedule(() -> context.dispatch(this::runSlice), 0, TimeUnit.NANOSECONDS);
            }
        }
    }
}
