package dev.ordo.client;

import dev.ordo.client.transport.Deadline;
import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.AppendTerms;
import dev.ordo.protocol.BatchBuilder;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Partitioner;
import dev.ordo.protocol.Problem;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Writes records in batches, each record exactly once, and each log's records in the order in which they were sent. It
 * retries through leader changes until the deadline. Any number of threads may share one.
 *
 * <p>Once a record has failed for good, no later one is written to its log, and the producer refuses further sends.
 *
 * <p>Futures complete in order within a log, on the client's one callback thread. A callback may send, but must not wait
 * for a producer.
 */
public final class Producer implements AutoCloseable {
    /** Enough to keep a log's pipeline full. More would only lengthen the queue. */
    private static final long BUFFER_BYTES_PER_LOG = 2 << 20;

    private static final long BASE_BUFFER_BYTES = 6 << 20;

    /** Where records without a key go until that batch is sealed. Threads that race here only spread them more. */
    private record Sticky(int index, Batch batch) {}

    private final Session session;
    private final Failures failures;
    private final BatchMemory memory;
    private final Batcher[] batchers;
    private final AtomicReference<@Nullable Problem> failure = new AtomicReference<>();
    private volatile @Nullable Sticky sticky;
    private final AtomicBoolean closed = new AtomicBoolean();

    Producer(Session session, Streams streams, List<Destination> logs, ProducerOptions options, Failures failures) {
        this.session = session;
        this.failures = failures;
        memory = new BatchMemory(
                Math.min(
                        session.options().producerBufferBytes(),
                        BASE_BUFFER_BYTES + BUFFER_BYTES_PER_LOG * logs.size()),
                logs.size());
        Batcher.Shared shared = new Batcher.Shared(
                memory,
                new Turns(streams::later, System::nanoTime),
                session.callbacks(),
                failures,
                AppendTerms.pipelined(options.epoch()),
                new Compressor(options.compression()),
                session.options().deadline(),
                this::noteFailure);
        batchers = logs.stream().map(log -> new Batcher(streams, log, shared)).toArray(Batcher[]::new);
    }

    /**
     * Copies the event into a batch. While the buffer is full it blocks, up to the deadline.
     *
     * @return completes once the record is durable, or fails with an {@link OrdoException} that has its outcome
     * @throws InvalidRequest if the event is too large, which does the producer no harm
     */
    public CompletableFuture<Receipt> send(Event event) {
        long size = BatchBuilder.maxEncodedSize(event.key(), event.value(), event.headers());
        if (size > Limits.MAX_RECORD_BYTES) {
            // Only encoding tells for sure, and it must refuse before the event has a place in a batch.
            Batch.encode(event, new BatchBuilder());
        }
        if (memory.isFull()) {
            awaitRoom();
        }
        Problem earlier = failure.get();
        if (earlier != null) {
            throw refusal(earlier);
        }
        byte[] key = event.key();
        if (batchers.length == 1) {
            return batchers[0].add(event, size);
        }
        return key == null
                ? sendKeyless(event, size)
                : batchers[Partitioner.shard(key, batchers.length)].add(event, size);
    }

    /**
     * Waits until every record that was sent before this call has been answered.
     *
     * @throws OrdoException if any send of this producer has failed
     */
    public void flush() {
        session.callbacks().requireOtherThread("flush");
        CompletableFuture<?>[] outstanding =
                Arrays.stream(batchers).map(Batcher::settled).toArray(CompletableFuture<?>[]::new);
        try {
            CompletableFuture.allOf(outstanding).get();
        } catch (InterruptedException e) {
            throw failures.explain(Failures.interrupted().withOutcome(Outcome.UNKNOWN));
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
        Problem problem = failure.get();
        if (problem != null) {
            throw failures.explain(problem);
        }
    }

    /** Refuses further sends, and then does what {@link #flush} does. Closing again does nothing. */
    @Override
    public void close() {
        session.callbacks().requireOtherThread("close");
        if (closed.getAndSet(true)) {
            return;
        }
        try {
            Arrays.stream(batchers).forEach(Batcher::close);
            flush();
        } finally {
            session.closed(this);
        }
    }

    private CompletableFuture<Receipt> sendKeyless(Event event, long size) {
        Sticky last = sticky;
        if (last != null && !last.batch().isSealed()) {
            return batchers[last.index()].add(event, size);
        }
        int index = last == null
                ? ThreadLocalRandom.current().nextInt(batchers.length)
                : (last.index() + 1) % batchers.length;
        CompletableFuture<Receipt> receipt = batchers[index].add(event, size);
        sticky = new Sticky(index, batchers[index].newestBatch());
        return receipt;
    }

    private void awaitRoom() {
        // Memory is freed by the callback thread, which therefore cannot wait for it.
        if (session.callbacks().isCurrentThread()) {
            return;
        }
        Deadline deadline = Deadline.after(session.options().deadline());
        Problem problem;
        try {
            if (memory.awaitRoom(deadline)) {
                return;
            }
            problem = deadline.missed(Problem.of(
                    ErrorCode.TIMEOUT,
                    "the producer's buffer stayed full; check the cluster, and that no callback blocks"));
        } catch (InterruptedException e) {
            problem = Failures.interrupted();
        }
        // This record is lost to its log, so later ones must not follow it.
        noteFailure(problem.withOutcome(Outcome.NOT_WRITTEN));
        throw failures.explain(problem.withOutcome(Outcome.NOT_WRITTEN));
    }

    /** Keeps the first failure, unless a later one leaves records in doubt: {@link #flush} must not hide that. */
    private void noteFailure(Problem problem) {
        failure.updateAndGet(
                first -> first == null || (first.outcome() != Outcome.UNKNOWN && problem.outcome() == Outcome.UNKNOWN)
                        ? problem
                        : first);
    }

    /**
     * The outcome is that of the refused record. That of the earlier one is told by its future, and by {@link #flush}.
     */
    private OrdoException refusal(Problem earlier) {
        String detail = "this producer takes no more records, because an earlier one failed: " + earlier.detail();
        return failures.explain(new Problem(earlier.code(), detail, Outcome.NOT_WRITTEN, earlier.fields()));
    }
}
