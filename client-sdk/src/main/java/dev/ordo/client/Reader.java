package dev.ordo.client;

import static java.util.Objects.requireNonNull;

import dev.ordo.client.transport.Deadline;
import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Span;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one log, or all the shards of a topic, each in its order, with no gap and no repeat through leader changes. It
 * reads ahead by a bounded amount. It is for one thread at a time, though any thread may close it.
 *
 * <p>{@link #poll}, {@link #untilTail} and iteration share one position, and can be mixed.
 */
public final class Reader implements Iterable<Entry>, AutoCloseable {
    private static final int PAGE_BYTES = 1 << 20;
    private static final Duration FOR_EVER = Duration.ofDays(36_500);

    private final Streams streams;
    private final List<LogId> logs;
    private final Duration deadline;
    private final Failures failures;
    private final ReadAhead readAhead;

    /** Per log, the offset of the next record that the application will get. */
    private final long[] positions;

    /** Logs whose records past an {@link #untilTail} were thrown away, and must be fetched again. */
    private final Set<Integer> suspended = new HashSet<>();

    /** What an iterator is in the middle of. Whatever it leaves of this is the next thing to be read. */
    private ReadAhead.@Nullable Delivery current;

    private Iterator<Entry> currentEntries = Collections.emptyIterator();

    Reader(Streams streams, List<LogId> logs, From from, ClientOptions options, Failures failures) {
        this.streams = streams;
        this.logs = logs;
        this.deadline = options.deadline();
        this.failures = failures;
        List<Message.Bounds> bounds = askBounds(streams, logs, failures);
        List<CompletableFuture<Long>> starts = OrdoException.typed(() -> IntStream.range(0, logs.size())
                .mapToObj(log -> from.resolve(streams, logs.get(log), bounds.get(log)))
                .toList());
        positions = starts.stream().mapToLong(failures::await).toArray();
        readAhead = new ReadAhead(streams, logs, options);
        for (int log = 0; log < logs.size(); log++) {
            readAhead.resume(log, positions[log], bounds.get(log).nextOffset());
        }
    }

    /** Returns the records that have arrived, waiting up to the timeout for the first. The page is empty if none did. */
    public Page poll(Duration timeout) {
        startReading();
        List<Slice> slices = new ArrayList<>();
        Deadline wait = Deadline.after(timeout);
        int bytes = 0;
        while (bytes < PAGE_BYTES && (slices.isEmpty() ? advance(wait) : advanceIfReady())) {
            ReadAhead.Delivery delivery = requireNonNull(current);
            slices.add(slice(delivery, Long.MAX_VALUE));
            positions[delivery.log()] = delivery.span().nextOffset();
            bytes += delivery.span().batches().remaining();
        }
        return new Page(slices);
    }

    /** Follows the log: it waits for each record, and ends only when the reader is closed. */
    @Override
    public Iterator<Entry> iterator() {
        startReading();
        return new Entries() {
            @Override
            public boolean hasNext() {
                if (!currentEntries.hasNext() && advance(Deadline.after(FOR_EVER))) {
                    currentEntries =
                            slice(requireNonNull(current), Long.MAX_VALUE).entries();
                }
                return currentEntries.hasNext();
            }
        };
    }

    /**
     * The records from here to the tail as it is now, which covers every append that was acknowledged before this call.
     * Iteration throws if it cannot get that far; it never just ends early.
     */
    public Iterable<Entry> untilTail() {
        requireOpen();
        long[] tails = askBounds(streams, logs, failures).stream()
                .mapToLong(Message.Bounds::nextOffset)
                .toArray();
        return () -> {
            startReading();
            return new UntilTail(tails);
        };
    }

    @Override
    public void close() {
        readAhead.close();
    }

    private static List<Message.Bounds> askBounds(Streams streams, List<LogId> logs, Failures failures) {
        List<CompletableFuture<Message.Bounds>> asked = logs.stream()
                .map(log -> streams.ask(new Message.Tail(log), Message.Bounds.class))
                .toList();
        return asked.stream().map(failures::await).toList();
    }

    private void startReading() {
        requireOpen();
        currentEntries = Collections.emptyIterator();
        suspended.forEach(log -> readAhead.resume(log, positions[log], positions[log] + 1));
        suspended.clear();
    }

    private void requireOpen() {
        if (readAhead.isClosed()) {
            throw new IllegalStateException("this reader is closed");
        }
    }

    /** Makes {@link #current} a span that holds its log's next record. Returns false on a timeout or a close. */
    private boolean advance(Deadline wait) {
        try {
            while (!isNext(current)) {
                current = readAhead.take(wait);
                if (current == null) {
                    return false;
                }
            }
            return true;
        } catch (InterruptedException e) {
            throw failures.explain(Failures.interrupted());
        } catch (ProblemException e) {
            throw failures.explain(e.problem());
        }
    }

    /** Never throws, so that a failure cannot take with it a page that is half gathered. */
    private boolean advanceIfReady() {
        do {
            current = readAhead.takeIfReady();
        } while (current != null && !isNext(current));
        return current != null;
    }

    /** After a log is resumed, spans from before may still be queued. Any that do not fit have come, or will come, again. */
    private boolean isNext(ReadAhead.@Nullable Delivery delivery) {
        return delivery != null
                && delivery.span().firstOffset() <= positions[delivery.log()]
                && positions[delivery.log()] < delivery.span().nextOffset();
    }

    private Slice slice(ReadAhead.Delivery delivery, long limit) {
        Span span = delivery.span();
        return new Slice(
                logs.get(delivery.log()).shard(), span, positions[delivery.log()], Math.min(limit, span.nextOffset()));
    }

    private abstract class Entries implements Iterator<Entry> {
        @Override
        public Entry next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            positions[requireNonNull(current).log()]++;
            return currentEntries.next();
        }
    }

    private final class UntilTail extends Entries {
        private final long[] tails;

        /** Every log before this one has reached its tail. */
        private int firstUnfinished;

        UntilTail(long[] tails) {
            this.tails = tails;
        }

        @Override
        public boolean hasNext() {
            while (!currentEntries.hasNext() && !finished()) {
                Deadline wait = Deadline.after(deadline);
                if (!advance(wait)) {
                    requireOpen();
                    throw failures.explain(wait.missed(null));
                }
                ReadAhead.Delivery delivery = requireNonNull(current);
                int log = delivery.log();
                if (positions[log] < tails[log]) {
                    currentEntries = slice(delivery, tails[log]).entries();
                } else {
                    // Kept for later, such records could fill the buffer and shut out the logs that are still behind.
                    current = null;
                    if (suspended.add(log)) {
                        readAhead.suspend(log);
                    }
                }
            }
            return currentEntries.hasNext();
        }

        private boolean finished() {
            while (firstUnfinished < tails.length && positions[firstUnfinished] >= tails[firstUnfinished]) {
                firstUnfinished++;
            }
            return firstUnfinished == tails.length;
        }
    }
}
