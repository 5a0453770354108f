package dev.ordo.client;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Hands a reader's entries to one subscriber, as fast as it asks for them. Numbers are those of the Reactive Streams
 * rules.
 *
 * <p>The subscription has a thread of its own, which sends every signal. So signals never overlap, {@code request} never
 * recurses, and a subscriber that blocks holds up nobody else. While it asks for nothing the reader's buffer fills, and
 * then the brokers stop sending.
 */
final class EntryPublisher implements Flow.Publisher<Entry> {
    private final Reader reader;
    private final Iterable<Entry> entries;
    private final AtomicBoolean taken;

    /** @param taken whether any publisher of this reader has a subscriber */
    EntryPublisher(Reader reader, Iterable<Entry> entries, AtomicBoolean taken) {
        this.reader = reader;
        this.entries = entries;
        this.taken = taken;
    }

    @Override
    public void subscribe(Flow.Subscriber<? super Entry> subscriber) {
        requireNonNull(subscriber, "subscriber"); // 1.9
        if (taken.getAndSet(true)) {
            subscriber.onSubscribe(new Refused());
            subscriber.onError(new IllegalStateException(
                    "a reader has one position, and so one subscriber;" + " start another reader for this one"));
        } else {
            new Pump(subscriber).start();
        }
    }

    private static final class Refused implements Flow.Subscription {
        @Override
        public void request(long count) {}

        @Override
        public void cancel() {}
    }

    private final class Pump implements Flow.Subscription {
        private final Thread thread;

        /** {@link Long#MAX_VALUE} stands for no bound (3.17). */
        private final AtomicLong demand = new AtomicLong();

        private volatile boolean cancelled;
        private volatile @Nullable RuntimeException misuse;

        /** Only the thread knows the subscriber, and forgets it as it ends (3.13). */
        Pump(Flow.Subscriber<? super Entry> subscriber) {
            thread = new Thread(() -> run(subscriber), "ordo-publisher");
            thread.setDaemon(true);
        }

        void start() {
            reader.whenClosed(() -> LockSupport.unpark(thread));
            thread.start();
        }

        @Override
        public void request(long count) {
            if (count <= 0) {
                misuse = new IllegalArgumentException("a non-positive subscription request (rule 3.9): " + count);
                reader.close();
            } else if (demand.getAndAccumulate(count, Pump::addUpToUnbounded) == 0) {
                LockSupport.unpark(thread);
            }
        }

        @Override
        public void cancel() {
            cancelled = true;
            reader.close();
        }

        /** What the subscriber itself throws ends the subscription, and goes to the thread's handler (2.13). */
        private void run(Flow.Subscriber<? super Entry> subscriber) {
            RuntimeException failure;
            try (reader) {
                subscriber.onSubscribe(this);
                failure = deliver(subscriber);
            }
            RuntimeException reason = misuse != null ? misuse : failure;
            if (cancelled) {
                return;
            }
            if (reason == null) {
                subscriber.onComplete();
            } else {
                subscriber.onError(reason);
            }
        }

        /** Returns the reader's failure, or null if it came to its end. */
        private @Nullable RuntimeException deliver(Flow.Subscriber<? super Entry> subscriber) {
            Iterator<Entry> iterator = null;
            while (true) {
                Entry entry;
                try {
                    iterator = iterator == null ? entries.iterator() : iterator;
                    // The end needs no demand, so look for it first. A close ends the wait, and is then found here.
                    while (iterator.hasNext() && demand.get() == 0 && !thread.isInterrupted()) {
                        LockSupport.park(this);
                    }
                    if (thread.isInterrupted()) {
                        return OrdoException.of(Failures.interrupted());
                    }
                    if (!iterator.hasNext()) {
                        return null;
                    }
                    entry = iterator.next();
                } catch (RuntimeException e) {
                    return e;
                }
                if (demand.get() != Long.MAX_VALUE) {
                    demand.decrementAndGet();
                }
                subscriber.onNext(entry);
            }
        }

        private static long addUpToUnbounded(long one, long other) {
            long sum = one + other;
            return sum < 0 ? Long.MAX_VALUE : sum;
        }
    }
}
