package dev.ordo.client;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * When a producer's logs may send batches that are not full. It belongs to the event loop.
 *
 * <p>Batches that leave together share their socket writes and their fsyncs on every broker, which cost far more than
 * small batches do. So they go in rounds: an idle producer sends at once, and what comes meanwhile waits until the round is
 * answered, or a few milliseconds old. What is in flight is bounded too, or hundreds of busy logs would each keep a small
 * batch there. Those that wait go on filling.
 */
final class Turns {
    /** Runs a task on the event loop, in a later turn even with no delay. */
    interface Timer {
        void later(long millis, Runnable task);
    }

    private static final class Charge {
        final int bytes;
        final long sinceNanos;

        Charge(int bytes, long sinceNanos) {
            this.bytes = bytes;
            this.sinceNanos = sinceNanos;
        }
    }

    static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** What comes this soon after a round began is part of it, so that a burst to many logs takes one round. */
    static final long OPEN_NANOS = TimeUnit.MICROSECONDS.toNanos(100);

    /** A batch with no answer for this long no longer counts, since logs that are stuck must not hold up the others. */
    static final long STUCK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    static final int LIMIT_BYTES = 6 << 20;

    /** A smaller batch is no less work for a broker. */
    static final int LEAST_BYTES = 16 << 10;

    private final Timer timer;
    private final LongSupplier nanoTime;
    private final Set<Runnable> waiting = new LinkedHashSet<>();

    /** Oldest first. */
    private final Set<Charge> inFlight = new LinkedHashSet<>();

    private long bytesInFlight;
    private long beganNanos;
    private boolean giving;
    private boolean timerSet;

    Turns(Timer timer, LongSupplier nanoTime) {
        this.timer = timer;
        this.nanoTime = nanoTime;
    }

    /** Whether a log may send now. If not, {@code turn} runs when it may, and should ask again. */
    boolean admits(Runnable turn) {
        if (giving) {
            return true;
        }
        long now = nanoTime.getAsLong();
        forgetStuck(now);
        if (waiting.isEmpty() && bytesInFlight == 0) {
            beganNanos = now;
        }
        if (waiting.isEmpty() && bytesInFlight < LIMIT_BYTES && now - beganNanos < OPEN_NANOS) {
            return true;
        }
        waiting.add(turn);
        setTimer(now);
        return false;
    }

    /** Counts a batch as in flight until the result is run. */
    Runnable take(int bytes) {
        Charge charge = new Charge(Math.max(bytes, LEAST_BYTES), nanoTime.getAsLong());
        inFlight.add(charge);
        bytesInFlight += charge.bytes;
        return () -> {
            if (release(charge) && bytesInFlight == 0 && !waiting.isEmpty()) {
                timer.later(0, this::beginRound);
            }
        };
    }

    private boolean release(Charge charge) {
        boolean counted = inFlight.remove(charge);
        bytesInFlight -= counted ? charge.bytes : 0;
        return counted;
    }

    private void forgetStuck(long now) {
        while (!inFlight.isEmpty() && now - inFlight.iterator().next().sinceNanos > STUCK_NANOS) {
            release(inFlight.iterator().next());
        }
    }

    private void setTimer(long now) {
        if (!timerSet && !waiting.isEmpty()) {
            timerSet = true;
            timer.later(Math.max(1, TimeUnit.NANOSECONDS.toMillis(beganNanos + ROUND_NANOS - now)), () -> {
                timerSet = false;
                if (nanoTime.getAsLong() - beganNanos >= ROUND_NANOS) {
                    beginRound();
                }
                setTimer(nanoTime.getAsLong());
            });
        }
    }

    private void beginRound() {
        beganNanos = nanoTime.getAsLong();
        forgetStuck(beganNanos);
        giving = true;
        try {
            while (!waiting.isEmpty() && bytesInFlight < LIMIT_BYTES) {
                Runnable next = waiting.iterator().next();
                waiting.remove(next);
                next.run();
            }
        } finally {
            giving = false;
            setTimer(beganNanos);
        }
    }
}
