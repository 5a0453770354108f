package dev.ordo.raft;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Holds the threads that share it to one rate, in their order of arrival. A new rate applies to those that wait too. */
final class Throttle {
    static final long UNLIMITED = Long.MAX_VALUE;

    /** Its rate is never changed. */
    static final Throttle NONE = new Throttle(UNLIMITED);

    private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private volatile long bytesPerSecond;

    // Guarded by this. Time pays off what was charged, and is not saved up beyond that.
    private double chargedBytes;
    private double paidBytes;
    private long paidAtNanos = System.nanoTime();

    Throttle(long bytesPerSecond) {
        this.bytesPerSecond = bytesPerSecond;
    }

    void limitTo(long changed) {
        bytesPerSecond = changed;
    }

    boolean isLifted() {
        return bytesPerSecond == UNLIMITED;
    }

    /** Blocks until all that was charged before these bytes is paid for. */
    void charge(int bytes, BooleanSupplier cancelled) {
        double turn = add(bytes, System.nanoTime());
        for (long wait; (wait = nanosUntil(turn, System.nanoTime())) > 0 && !cancelled.getAsBoolean(); ) {
            LockSupport.parkNanos(Math.min(wait, RECHECK_NANOS));
        }
    }

    /** Returns what was charged before. */
    synchronized double add(int bytes, long nowNanos) {
        pay(nowNanos);
        double turn = chargedBytes;
        chargedBytes += bytes;
        return turn;
    }

    synchronized long nanosUntil(double turn, long nowNanos) {
        pay(nowNanos);
        return (long) ((turn - paidBytes) * 1e9 / (double) bytesPerSecond);
    }

    private void pay(long nowNanos) {
        if (nowNanos - paidAtNanos > 0) {
            paidBytes = Math.min(
                    chargedBytes, paidBytes + (double) (nowNanos - paidAtNanos) / 1e9 * (double) bytesPerSecond);
            paidAtNanos = nowNanos;
        }
    }
}
