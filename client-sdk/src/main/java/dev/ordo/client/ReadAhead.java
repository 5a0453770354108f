package dev.ordo.client;

import dev.ordo.client.transport.Deadline;
import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Span;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The spans that have arrived for one reader, in order of arrival: where the event loop hands over to the reader's
 * thread. Logs are named by their index in the reader's list.
 */
final class ReadAhead {
    record Delivery(int log, Span span) {
        /** An empty span says that its log starts there, since a trim came before its first record did. */
        boolean isMove() {
            return span.count() == 0;
        }
    }

    /** Queued last, to wake a waiting reader when there will be no more. */
    private static final Delivery END = new Delivery(-1, new Span(0, 0, 0, ByteBuffer.allocate(0)));

    private final Streams streams;
    private final ReadBudget budget;
    private final List<Subscription> subscriptions = new ArrayList<>();
    private final BlockingQueue<Delivery> deliveries = new LinkedBlockingQueue<>();
    private volatile @Nullable Problem failure;
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    // Owned by the reader's thread.
    private final int[] unreportedBytes;
    private boolean ended;

    ReadAhead(Streams streams, List<LogId> logs, ClientOptions options) {
        this.streams = streams;
        this.budget = new ReadBudget(options.readerBufferBytes(), logs.size());
        this.unreportedBytes = new int[logs.size()];
        for (LogId log : logs) {
            int index = subscriptions.size();
            subscriptions.add(new Subscription(
                    streams, log, budget, options.deadline(), span -> arrived(new Delivery(index, span)), this::fail));
        }
    }

    /**
     * Has the log's records arrive from this offset on. The log is known to reach at least to {@code tail}.
     *
     * @param mayMove whether to begin at the log's start instead, should that pass the offset before any record has come
     */
    void start(int log, long offset, long tail, boolean mayMove) {
        onLoop(() -> subscriptions.get(log).resume(offset, tail, mayMove));
    }

    void suspend(int log) {
        onLoop(subscriptions.get(log)::suspend);
    }

    /**
     * The next span, or null on a timeout or a close.
     *
     * @throws ProblemException once all that arrived before a failure has been taken
     */
    @Nullable
    Delivery take(Deadline wait) throws InterruptedException {
        Delivery delivery =
                ended || isClosed() ? null : accept(deliveries.poll(wait.remainingNanos(), TimeUnit.NANOSECONDS));
        Problem problem = failure;
        if (ended && problem != null && !isClosed()) {
            throw new ProblemException(problem);
        }
        return delivery;
    }

    @Nullable
    Delivery takeIfReady() {
        return ended || isClosed() ? null : accept(deliveries.poll());
    }

    boolean isClosed() {
        return closed.isDone();
    }

    CompletableFuture<Void> closed() {
        return closed;
    }

    void close() {
        if (closed.complete(null)) {
            deliveries.clear();
            deliveries.add(END);
            onLoop(() -> subscriptions.forEach(Subscription::stop));
        }
    }

    private void arrived(Delivery delivery) {
        if (!isClosed()) {
            deliveries.add(delivery);
        }
    }

    private @Nullable Delivery accept(@Nullable Delivery delivery) {
        ended = END.equals(delivery);
        if (delivery == null || ended) {
            return null;
        }
        // Reporting every span would cost a reader at the tail a wake-up of the loop for each.
        int log = delivery.log();
        int bytes = unreportedBytes[log] + delivery.span().batches().remaining();
        boolean report = bytes >= budget.windowBytes() / 4;
        unreportedBytes[log] = report ? 0 : bytes;
        if (report) {
            onLoop(() -> subscriptions.get(log).consumed(bytes));
        }
        return delivery;
    }

    private void fail(Problem problem) {
        subscriptions.forEach(Subscription::stop);
        failure = new Problem(problem.code(), problem.detail(), null, problem.fields());
        deliveries.add(END);
    }

    private void onLoop(Runnable task) {
        try {
            streams.execute(task);
        } catch (IllegalStateException clientClosed) {
            close();
        }
    }
}
