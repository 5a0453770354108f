package dev.ordo.broker.shard;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * The readers that wait at a shard's tail. They share one timer, set for the earliest deadline: a reader of a busy shard
 * waits anew after every entry, and a timer each time would cost more than the read.
 */
public final class WaitingReaders {
    private static final class Reader {
        final long deadlineNanos;
        final Runnable wake;

        Reader(long deadlineNanos, Runnable wake) {
            this.deadlineNanos = deadlineNanos;
            this.wake = wake;
        }
    }

    private final ShardResources resources;
    private final Set<Reader> readers = new LinkedHashSet<>();
    private boolean timerSet;
    private long timerNanos;

    public WaitingReaders(ShardResources resources) {
        this.resources = resources;
    }

    /**
     * Runs {@code wake} once: at the next {@link #wakeAll}, after the wait, or now if there is nothing to wait for. A reader
     * whose {@code reply} ends first, as by cancellation, is dropped.
     */
    public void await(BooleanSupplier stillAtTail, long waitNanos, CompletableFuture<?> reply, Runnable wake) {
        Reader reader = new Reader(System.nanoTime() + waitNanos, wake);
        boolean waits;
        synchronized (this) {
            // Checked under the lock, or an entry applied just now would wake everyone but this reader.
            waits = waitNanos > 0 && stillAtTail.getAsBoolean();
            if (waits) {
                readers.add(reader);
                setTimer(reader.deadlineNanos);
            }
        }
        if (waits) {
            reply.whenComplete((answer, cancelled) -> drop(reader));
        } else {
            wake.run();
        }
    }

    public void wakeAll() {
        take(reader -> true).forEach(reader -> reader.wake.run());
    }

    private synchronized void drop(Reader reader) {
        readers.remove(reader);
    }

    private synchronized List<Reader> take(Predicate<Reader> due) {
        if (readers.isEmpty()) {
            return List.of();
        }
        List<Reader> taken = new ArrayList<>();
        readers.removeIf(reader -> due.test(reader) && taken.add(reader));
        return taken;
    }

    private void setTimer(long deadlineNanos) {
        if (!timerSet || deadlineNanos - timerNanos < 0) {
            timerSet = true;
            timerNanos = deadlineNanos;
            resources.after(deadlineNanos - System.nanoTime(), () -> expire(deadlineNanos));
        }
    }

    private void expire(long firedFor) {
        List<Reader> expired;
        synchronized (this) {
            if (!timerSet || firedFor != timerNanos) {
                return;
            }
            timerSet = false;
            long now = System.nanoTime();
            expired = take(reader -> reader.deadlineNanos - now <= 0);
            readers.stream()
                    .mapToLong(reader -> reader.deadlineNanos - now)
                    .min()
                    .ifPresent(left -> setTimer(now + left));
        }
        expired.forEach(reader -> reader.wake.run());
    }
}
