package dev.ordo.ops.pipe;

import dev.ordo.client.OrdoException;
import dev.ordo.ops.pipe.Written.LineRange;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.Outcome;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Which input lines became records. It holds only those from the oldest unanswered one on. For one thread at a time. */
final class Deliveries {
    /** The client's own deadline ends every wait. */
    static final Duration UNTIL_THE_DEADLINE = Duration.ofNanos(Long.MAX_VALUE);

    /** While one shard stalls, the others could go on without end. An atomic append must fit. */
    private static final int MAX_OPEN = Limits.MAX_BATCH_RECORDS;

    private record Sent(long line, CompletableFuture<?> receipt) {
        boolean isWritten() {
            return receipt.isDone() && !receipt.isCompletedExceptionally();
        }

        @Nullable
        Throwable failure() {
            return receipt.isCompletedExceptionally()
                    ? receipt.handle((done, error) -> error).join()
                    : null;
        }

        boolean isRefused() {
            return failure() instanceof OrdoException cause && cause.outcome() == Outcome.NOT_WRITTEN;
        }

        void awaitAnswer(long nanos) throws InterruptedException {
            try {
                receipt.get(nanos, TimeUnit.NANOSECONDS);
            } catch (ExecutionException | TimeoutException e) {
                // The receipt keeps the outcome for whoever asks.
            }
        }
    }

    /** From the first line that is not known to be written. */
    private final Deque<Sent> open = new ArrayDeque<>();

    private long written;
    private long writtenThroughLine;

    void add(long line, CompletableFuture<?> receipt) throws InterruptedException {
        open.add(new Sent(line, receipt));
        if (open.size() > MAX_OPEN) {
            open.getFirst().awaitAnswer(UNTIL_THE_DEADLINE.toNanos());
        }
        forgetWritten();
    }

    /** Returns once every line has its answer, or the time is up. */
    void awaitAnswers(Duration patience) throws InterruptedException {
        long start = System.nanoTime();
        for (Sent sent : open) {
            if (!sent.receipt().isDone()) {
                sent.awaitAnswer(patience.toNanos() - (System.nanoTime() - start));
            }
        }
    }

    /** Why the first line that is not known to be written failed. Null if there is none, or it has no answer yet. */
    @Nullable
    Throwable failure() {
        forgetWritten();
        return open.isEmpty() ? null : open.getFirst().failure();
    }

    /** A line with no answer yet counts as unknown. */
    Written written() {
        forgetWritten();
        long records = written;
        List<LineRange> alsoWritten = new ArrayList<>();
        List<LineRange> unknown = new ArrayList<>();
        for (Sent sent : open) {
            if (sent.isWritten()) {
                records++;
                extend(alsoWritten, sent.line());
            } else if (!sent.isRefused()) {
                extend(unknown, sent.line());
            }
        }
        return new Written(records, writtenThroughLine, alsoWritten, unknown);
    }

    private static void extend(List<LineRange> ranges, long line) {
        int last = ranges.size() - 1;
        if (last >= 0 && ranges.get(last).last() == line - 1) {
            ranges.set(last, new LineRange(ranges.get(last).first(), line));
        } else {
            ranges.add(new LineRange(line, line));
        }
    }

    private void forgetWritten() {
        while (!open.isEmpty() && open.getFirst().isWritten()) {
            writtenThroughLine = open.removeFirst().line();
            written++;
        }
    }
}
