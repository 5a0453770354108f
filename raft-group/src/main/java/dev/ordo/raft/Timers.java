package dev.ordo.raft;

import com.alipay.sofa.jraft.core.Scheduler;
import com.alipay.sofa.jraft.util.NamedThreadFactory;
import com.alipay.sofa.jraft.util.SPI;
import com.alipay.sofa.jraft.util.timer.RaftTimerFactory;
import com.alipay.sofa.jraft.util.timer.Timeout;
import com.alipay.sofa.jraft.util.timer.Timer;
import com.alipay.sofa.jraft.util.timer.TimerTask;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;

/**
 * All of JRaft's timers, on one scheduler. JRaft's own wake a thread every millisecond, and run each election on the
 * timer's thread, so that one fsync delays the elections of all other groups. Public for JRaft's service loader only.
 */
@SPI(priority = 1)
public final class Timers implements RaftTimerFactory {
    static final ScheduledThreadPoolExecutor CLOCK =
            new ScheduledThreadPoolExecutor(1, new NamedThreadFactory("ordo-raft-timer-", true));

    private static final Timer PLAIN = new WorkerTimer(millis -> millis);

    static {
        CLOCK.setRemoveOnCancelPolicy(true);
    }

    @Override
    public Timer getVoteTimer(boolean shared, String name) {
        return new WorkerTimer(new VoteTimeouts());
    }

    @Override
    public Timer getElectionTimer(boolean shared, String name) {
        return PLAIN;
    }

    @Override
    public Timer getStepDownTimer(boolean shared, String name) {
        return PLAIN;
    }

    @Override
    public Timer getSnapshotTimer(boolean shared, String name) {
        return PLAIN;
    }

    @Override
    public Timer createTimer(String name) {
        return PLAIN;
    }

    @Override
    public Scheduler getRaftScheduler(boolean shared, int threads, String name) {
        return new SharedScheduler();
    }

    @Override
    public Scheduler createScheduler(int threads, String name) {
        return new SharedScheduler();
    }

    /**
     * How long one replica waits for votes, where JRaft would take the long timeout that the node was made with. It starts
     * short, for a split vote, and doubles while elections keep failing, or a slow disk could never finish one.
     */
    private static final class VoteTimeouts implements LongUnaryOperator {
        private static final long SHORTEST_MILLIS = 100;
        private static final long LONGEST_MILLIS = 3_200;

        private long millis = SHORTEST_MILLIS;
        private long calmFromNanos = System.nanoTime();

        @Override
        public synchronized long applyAsLong(long configured) {
            long now = System.nanoTime();
            millis = now - calmFromNanos >= 0 ? SHORTEST_MILLIS : Math.min(2 * millis, LONGEST_MILLIS);
            calmFromNanos = now + TimeUnit.MILLISECONDS.toNanos(3 * LONGEST_MILLIS);
            return ThreadLocalRandom.current().nextLong(millis, 2 * millis + SHORTEST_MILLIS);
        }
    }

    private record WorkerTimer(LongUnaryOperator delayMillis) implements Timer {
        @Override
        public Timeout newTimeout(TimerTask task, long delay, TimeUnit unit) {
            Pending pending = new Pending(this, task);
            pending.due = CLOCK.schedule(pending, delayMillis.applyAsLong(unit.toMillis(delay)), TimeUnit.MILLISECONDS);
            return pending;
        }

        @Override
        public Set<Timeout> stop() {
            return Set.of();
        }
    }

    private static final class Pending implements Timeout, Runnable {
        private final Timer timer;
        private final TimerTask task;

        @SuppressWarnings("NullAway.Init") // Set before anyone but the scheduler sees this object.
        private Future<?> due;

        Pending(Timer timer, TimerTask task) {
            this.timer = timer;
            this.task = task;
        }

        @Override
        public void run() {
            Workers.POOL.submit(() -> {
                task.run(this);
                return null;
            });
        }

        @Override
        public Timer timer() {
            return timer;
        }

        @Override
        public TimerTask task() {
            return task;
        }

        @Override
        public boolean isExpired() {
            return due.isDone() && !due.isCancelled();
        }

        @Override
        public boolean isCancelled() {
            return due.isCancelled();
        }

        @Override
        public boolean cancel() {
            return due.cancel(false);
        }
    }

    private static final class SharedScheduler implements Scheduler {
        /** Long delays end on the nearest of these, so that idle groups' heartbeats share their wake-ups and writes. */
        private static final long BEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

        @Override
        public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
            long nanos = unit.toNanos(delay);
            if (nanos > 2 * BEAT_NANOS) {
                nanos += BEAT_NANOS / 2 - Math.floorMod(System.nanoTime() + nanos + BEAT_NANOS / 2, BEAT_NANOS);
            }
            return CLOCK.schedule(task, nanos, TimeUnit.NANOSECONDS);
        }

        @Override
        public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long first, long period, TimeUnit unit) {
            return CLOCK.scheduleAtFixedRate(task, first, period, unit);
        }

        @Override
        public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long first, long delay, TimeUnit unit) {
            return CLOCK.scheduleWithFixedDelay(task, first, delay, unit);
        }

        @Override
        public void shutdown() {}
    }
}
