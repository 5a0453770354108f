package dev.ordo.broker.budget;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * A capacity, in bytes or as a count, that is lent out in {@link Lease}s.
 *
 * <p>Any amount is granted while some room is left, so the total can pass the capacity by one grant. If an amount had
 * to fit, a stream of small ones could starve a large one for ever.
 */
public final class Budget {
    private record Waiter(long amount, CompletableFuture<Lease> grant) {}

    private final long capacity;
    private final Set<Waiter> waiters = new LinkedHashSet<>();
    private volatile long used;

    public Budget(long capacity) {
        this.capacity = capacity;
    }

    public long used() {
        return used;
    }

    public boolean isFull() {
        return used >= capacity;
    }

    /** Whether what is held only to save work should be given up, before anyone has to wait for it. */
    public boolean isHalfFull() {
        return used >= capacity / 2;
    }

    /** Takes the amount even if there is no room: for what is in memory already. */
    public Lease take(long amount) {
        Lease lease = new Lease();
        lease.add(amount);
        return lease;
    }

    /** Takes the amount once there is room, first come first served. Cancel the future to stop waiting. */
    public synchronized CompletableFuture<Lease> whenRoom(long amount) {
        if (!isFull()) {
            return CompletableFuture.completedFuture(take(amount));
        }
        Waiter waiter = new Waiter(amount, new CompletableFuture<>());
        waiters.add(waiter);
        waiter.grant.whenComplete((lease, cancelled) -> forget(waiter));
        return waiter.grant;
    }

    private synchronized void forget(Waiter waiter) {
        waiters.remove(waiter);
    }

    /** The grants are to be made outside the lock, because they run the waiters' code. */
    private List<Runnable> admitWaiters() {
        if (waiters.isEmpty()) {
            return List.of();
        }
        List<Runnable> grants = new ArrayList<>();
        for (Iterator<Waiter> queue = waiters.iterator(); queue.hasNext() && !isFull(); ) {
            Waiter waiter = queue.next();
            queue.remove();
            Lease lease = take(waiter.amount);
            grants.add(() -> {
                if (!waiter.grant.complete(lease)) {
                    lease.close();
                }
            });
        }
        return grants;
    }

    /** One holder's part of the budget. Once closed it takes nothing more, so a late callback cannot leak. */
    public final class Lease implements AutoCloseable {
        private long held;
        private boolean closed;

        private Lease() {}

        /** Adds the amount if there is room. */
        public boolean tryAdd(long amount) {
            synchronized (Budget.this) {
                if (isFull()) {
                    return false;
                }
                add(amount);
                return true;
            }
        }

        /** Holds exactly this amount from now on, even if there is no room. */
        public void resize(long amount) {
            List<Runnable> grants;
            synchronized (Budget.this) {
                add(amount - held);
                grants = admitWaiters();
            }
            grants.forEach(Runnable::run);
        }

        @Override
        public void close() {
            List<Runnable> grants;
            synchronized (Budget.this) {
                add(-held);
                closed = true;
                grants = admitWaiters();
            }
            grants.forEach(Runnable::run);
        }

        private void add(long amount) {
            synchronized (Budget.this) {
                if (!closed) {
                    held += amount;
                    used += amount;
                }
            }
        }
    }
}
