package dev.ordo.client;

import static java.util.Objects.requireNonNull;

import dev.ordo.client.transport.Deadline;
import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.CursorText;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Span;
import dev.ordo.protocol.TopicDescription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one log, or all the shards of a topic, each in its order, with no gap and no repeat through leader changes. It
 * reads ahead by a bounded amount. It is for one thread at a time, though any thread may close it.
 *
 * <p>{@link #poll}, {@link #untilTail} and iteration share one position, and can be mixed. A reader that falls behind a
 * trim or the topic's retention gives what it has read ahead, and then throws {@link OffsetTrimmed}.
 */
public final class Reader implements Iterable<Entry>, AutoCloseable {
    private static final int PAGE_BYTES = 1 << 20;
    private static final long NOT_READ = -1;
    private static final Duration FOR_EVER = Duration.ofDays(36_500);

    private final Streams streams;
    private final TopicDescription topic;
    private final List<LogId> logs;
    private final Duration deadline;
    private final Failures failures;
    private final ReadAhead readAhead;
    private final AtomicBoolean subscribed = new AtomicBoolean();

    /** Per log, the offset of the next record that the application will get. */
    private final long[] positions;

    /** Logs whose records past an {@link #untilTail} were thrown away, and must be fetched again. */
    private final Set<Integer> suspended = new HashSet<>();

    /** What an iterator or a page stopped in. Whatever it left of this is the next thing to be read. */
    private ReadAhead.@Nullable Delivery current;

    private Iterator<Entry> currentEntries = Collections.emptyIterator();

    /** Reads no log until it is told to {@link #take} one. */
    Reader(Session session, Streams streams, TopicDescription topic, List<LogId> logs) {
        this.streams = streams;
        this.topic = topic;
        this.logs = logs;
        deadline = session.options().deadline();
        failures = new Failures(session, topic);
        positions = new long[logs.size()];
        Arrays.fill(positions, NOT_READ);
        readAhead = new ReadAhead(streams, logs, session.options());
    }

    Reader(Session session, Streams streams, TopicDescription topic, List<LogId> logs, From from) {
        this(session, streams, topic, logs);
        List<From> perLog = OrdoException.typed(() -> from.perLog(topic, logs));
        List<Message.Bounds> bounds = askBounds(streams, logs, failures);
        List<CompletableFuture<Long>> starts = OrdoException.typed(() -> IntStream.range(0, logs.size())
                .mapToObj(log -> perLog.get(log).resolve(streams, logs.get(log), bounds.get(log)))
                .toList());
        Arrays.setAll(positions, log -> failures.await(starts.get(log)));
        for (int log = 0; log < logs.size(); log++) {
            long tail = bounds.get(log).nextOffset();
            // One that starts at the tail is owed every later record, so it may not move either.
            readAhead.start(log, positions[log], tail, !from.isExact() && positions[log] < tail);
        }
        session.opened(readAhead);
    }

    /** Returns the records that have arrived, waiting up to the timeout for the first. The page is empty if none did. */
    public Page poll(Duration timeout) {
        requireOpen();
        startReading();
        List<Slice> slices = new ArrayList<>();
        Deadline wait = Deadline.after(timeout);
        long bytes = 0;
        while (bytes < PAGE_BYTES && (slices.isEmpty() ? advance(wait) : advanceIfReady())) {
            ReadAhead.Delivery delivery = requireNonNull(current);
            Slice.Sized part = slice(delivery, Long.MAX_VALUE).upTo(PAGE_BYTES - bytes);
            if (part.slice().count() > 0) {
                slices.add(part.slice());
                positions[delivery.log()] = part.slice().to();
                bytes += part.bytes();
            }
        }
        return new Page(slices);
    }

    /** Follows the log: it waits for each record, and ends only when the reader is closed. */
    @Override
    public Iterator<Entry> iterator() {
        requireOpen();
        return follow();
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
            requireOpen();
            startReading();
            return new UntilTail(tails);
        };
    }

    /**
     * Follows the log for one subscriber, at its pace, and completes only when the reader is closed. The subscriber is
     * called on a daemon thread of its own, where it may block and may ask for the {@link #cursor}. Once it has
     * subscribed the reader is its alone, and is closed when the subscription ends or is cancelled.
     */
    public Flow.Publisher<Entry> publisher() {
        requireOpen();
        return new EntryPublisher(this, this::follow, subscribed);
    }

    /** Like {@link #publisher}, for the records of {@link #untilTail}. It completes only if it has given them all. */
    public Flow.Publisher<Entry> publisherUntilTail() {
        return new EntryPublisher(this, untilTail(), subscribed);
    }

    /**
     * Where the reader stands in every log, just past the records that it has handed out. {@link From#cursor} and the
     * HTTP interface both go on from there, in any process.
     */
    public String cursor() {
        return new CursorText(topic.id(), logs.get(0).shard(), 0, positions).toText(topic.name());
    }

    /**
     * The offset just past the records that it has handed out. To append only if nothing has been missed, pass it to
     * {@link Condition#nextOffset}.
     *
     * @throws InvalidRequest if it reads several shards
     */
    public long nextOffset() {
        if (logs.size() > 1) {
            throw OrdoException.invalid("a reader of several shards has no one offset; take its cursor");
        }
        return positions[0];
    }

    /** Frees what was read ahead. A thread that waits for records stops waiting. Closing again does nothing. */
    @Override
    public void close() {
        readAhead.close();
    }

    void take(int log, long offset) {
        positions[log] = offset;
        readAhead.start(log, offset, offset, false);
    }

    /** What was read ahead of the log is never handed out. */
    void drop(int log) {
        positions[log] = NOT_READ;
        readAhead.suspend(log);
    }

    long position(int log) {
        return positions[log];
    }

    void whenClosed(Runnable action) {
        readAhead.closed().thenRun(action);
    }

    private static List<Message.Bounds> askBounds(Streams streams, List<LogId> logs, Failures failures) {
        List<CompletableFuture<Message.Bounds>> asked = logs.stream()
                .map(log -> streams.ask(new Message.Tail(log), Message.Bounds.class))
                .toList();
        return asked.stream().map(failures::await).toList();
    }

    private Iterator<Entry> follow() {
        startReading();
        return new Following();
    }

    private void startReading() {
        currentEntries = Collections.emptyIterator();
        suspended.forEach(log -> readAhead.start(log, positions[log], positions[log] + 1, false));
        suspended.clear();
    }

    private void requireOpen() {
        if (readAhead.isClosed()) {
            throw new IllegalStateException("this reader is closed");
        }
    }

    /**
     * Makes {@link #current} a span that holds its log's next record, or an empty one that has moved its log's start.
     * Returns false on a timeout or a close.
     */
    private boolean advance(Deadline wait) {
        try {
            while (!fits(current)) {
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
        while (!fits(current)) {
            current = readAhead.takeIfReady();
            if (current == null) {
                return false;
            }
        }
        return true;
    }

    /** After a log is resumed, spans from before may still be queued. Any that do not fit have come, or will come, again. */
    private boolean fits(ReadAhead.@Nullable Delivery delivery) {
        if (delivery == null || readAhead.isClosed()) {
            return false;
        }
        Span span = delivery.span();
        int log = delivery.log();
        if (delivery.isMove() && positions[log] < span.firstOffset()) {
            positions[log] = span.firstOffset();
            return true;
        }
        return span.firstOffset() <= positions[log] && positions[log] < span.nextOffset();
    }

    private Slice slice(ReadAhead.Delivery delivery, long limit) {
        Span span = delivery.span();
        return new Slice(
                logs.get(delivery.log()).shard(), span, positions[delivery.log()], Math.min(limit, span.nextOffset()));
    }

    private abstract class Entries implements Iterator<Entry> {
        /** Finds more entries once those at hand are used up or the reader is closed. Returns false at the end. */
        abstract boolean refill();

        @Override
        public final boolean hasNext() {
            while (!currentEntries.hasNext() || readAhead.isClosed()) {
                if (!refill()) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public final Entry next() {
            // What hasNext has promised is given, even if the reader was closed since.
            if (!currentEntries.hasNext() && !hasNext()) {
                throw new NoSuchElementException();
            }
            Entry entry = currentEntries.next();
            positions[requireNonNull(current).log()]++;
            return entry;
        }
    }

    private final class Following extends Entries {
        @Override
        boolean refill() {
            currentEntries = Collections.emptyIterator();
            if (!advance(Deadline.after(FOR_EVER))) {
                return false;
            }
            currentEntries = slice(requireNonNull(current), Long.MAX_VALUE).entries();
            return true;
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
        boolean refill() {
            if (finished()) {
                return false;
            }
            Deadline wait = Deadline.after(deadline);
            if (!advance(wait)) {
                requireOpen();
                throw failures.explain(wait.missed(null));
            }
            ReadAhead.Delivery delivery = requireNonNull(current);
            int log = delivery.log();
            if (positions[log] < tails[log]) {
                currentEntries = slice(delivery, tails[log]).entries();
            } else if (!delivery.isMove()) {
                // Kept for later, such records could fill the buffer and shut out the logs that are still behind.
                current = null;
                if (suspended.add(log)) {
                    readAhead.suspend(log);
                }
            }
            return true;
        }

        private boolean finished() {
            while (firstUnfinished < tails.length && positions[firstUnfinished] >= tails[firstUnfinished]) {
                firstUnfinished++;
            }
            return firstUnfinished == tails.length;
        }
    }
}
