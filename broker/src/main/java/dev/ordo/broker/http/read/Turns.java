package dev.ordo.broker.http.read;

import dev.ordo.broker.http.exchange.Loop;
import io.vertx.core.internal.ContextInternal;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The streams of one event loop that have something to do, first come first served. Writing to a thousand sockets takes
 * many milliseconds, so the loop is given back at short intervals: appends and Raft's traffic go on, and a stream late
 * in the queue is sent the records that came meanwhile in the same write.
 */
final class Turns {
    private static final long SLICE_NANOS = TimeUnit.MICROSECONDS.toNanos(300);

    /** Rests stretch a pass over all the streams to at most this, and to at most {@link #STRETCH} times its work. */
    private static final long PASS_NANOS = TimeUnit.MILLISECONDS.toNanos(25);

    private static final int STRETCH = 7;

    private final Line atTail;
    private final Line behind;

    Turns(Loop loop) {
        atTail = new Line(loop, STRETCH);
        behind = new Line(loop, 1);
    }

    /**
     * For a stream that new records have woken, from any thread. A write costs the same for one record as for several,
     * so a crowd that is woken faster than it is served would take every core for next to nothing, and starve the very
     * appends that it waits for. Such a crowd is served with rests. A pass that follows a quiet spell has none.
     */
    void addWoken(Runnable turn) {
        atTail.add(turn);
    }

    /** For a stream with more to send, which would crawl if it waited for a whole crowd after each write. */
    void addBusy(Runnable turn) {
        behind.add(turn);
    }

    private static final class Line {
        private final ContextInternal context;
        private final int stretch;
        private final Queue<Runnable> queue = new LinkedBlockingQueue<>();
        private final AtomicBoolean running = new AtomicBoolean();

        /** The longest that the queue has been since it was last empty. */
        private int crowd;

        private long restUntilNanos = System.nanoTime() - PASS_NANOS;

        Line(Loop loop, int stretch) {
            this.context = (ContextInternal) loop.context();
            this.stretch = stretch;
        }

        void add(Runnable turn) {
            queue.add(turn);
            if (running.compareAndSet(false, true)) {
                context.runOnContext(ignored -> runSlice());
            }
        }

        private void runSlice() {
            crowd = Math.max(crowd, Math.max(1, queue.size()));
            long start = System.nanoTime();
            int served = 0;
            for (Runnable turn; System.nanoTime() - start < SLICE_NANOS && (turn = queue.poll()) != null; served++) {
                context.dispatch(turn);
            }
            long now = System.nanoTime();
            long allotted = Math.min(stretch * (now - start), PASS_NANOS * served / crowd);
            restUntilNanos = start + Math.max(restUntilNanos - start, -PASS_NANOS) + allotted;
            crowd = queue.isEmpty() ? 0 : crowd;
            running.set(false);
            if (!queue.isEmpty() && running.compareAndSet(false, true)) {
                // Even with no rest: Netty would run a plain task before it looks at the sockets again.
                context.nettyEventLoop().schedule(this::runSlice, restUntilNanos - now, TimeUnit.NANOSECONDS);
            }
        }
    }
}
