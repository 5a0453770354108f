package dev.ordo.broker.http.read;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.protocol.CompressedBatch;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RecordBatch;
import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One round of the logs, which fills a page with what is there now, and finds the cursor past it.
 *
 * <p>Logs take turns from page to page, rather than sharing each one: a fetch brings a whole stored span however few
 * of its records are wanted, so a page with a few records from each of many shards would read most of them in vain.
 * For the same reason logs are asked in waves, which start with one log and widen only while the page has room.
 */
final class Sweep {
    /** What one fetch asks for at most, and is expected to take in memory. */
    static final int FETCH_BYTES = 1 << 20;

    /** For the tail of a log that was not asked, or did not answer. */
    static final long UNKNOWN = -1;

    private static final int WIDEST_WAVE = 16;
    private static final Problem NO_MEMORY =
            Problem.of(ErrorCode.OVERLOADED, "this broker serves as many readers as it can; try again shortly");

    private record Asked(int log, Future<Message.Reply> reply) {}

    private final Loop loop;
    private final Deadline deadline;
    private final Target target;
    private final Cursor start;
    private final Cursor cursor;
    private final Page page;
    private final long[] tails;
    private final Map<Integer, Problem> troubles = new HashMap<>();

    /** The logs that may have more records, in the order of their turns. */
    private final Deque<Integer> unread = new ArrayDeque<>();

    private Budget.@Nullable Lease memory;
    private int firstOnPage;

    /** @param logs which of the target's logs to ask */
    Sweep(Loop loop, Deadline deadline, Target target, Cursor start, IntPredicate logs, Page page) {
        this.loop = loop;
        this.deadline = deadline;
        this.target = target;
        this.start = start;
        this.page = page;
        cursor = start.copy();
        tails = new long[start.logs()];
        Arrays.fill(tails, UNKNOWN);
        for (int i = 0; i < start.logs(); i++) {
            int log = (start.turn() + i) % start.logs();
            if (logs.test(log)) {
                unread.add(log);
            }
        }
    }

    /** Waits for memory first. If the page ends up with records, the caller must close {@link #memory}. */
    Future<Sweep> run() {
        return reserveMemory().compose(lease -> {
            memory = lease;
            return Future.succeededFuture(1).compose(this::wave).andThen(swept -> {
                if (swept.succeeded() && !page.isEmpty()) {
                    lease.resize(page.heapBytes());
                } else {
                    lease.close();
                }
            });
        });
    }

    Target target() {
        return target;
    }

    Page page() {
        return page;
    }

    Budget.Lease memory() {
        return Objects.requireNonNull(memory, "the sweep has not run");
    }

    Cursor start() {
        return start;
    }

    /** Just past the page. */
    Cursor end() {
        return cursor;
    }

    long tail(int log) {
        return tails[log];
    }

    /** Why a log could not be read this time. The others were, so one shard without a leader holds up no other. */
    @Nullable
    Problem trouble(int log) {
        return troubles.get(log);
    }

    /** That of any log. */
    @Nullable
    Problem trouble() {
        return troubles.values().stream().findAny().orElse(null);
    }

    /** Whether every log was seen at its tail, which a fresh fetch vouches for. */
    boolean caughtUp() {
        return unread.isEmpty() && troubles.isEmpty();
    }

    /** How many bytes printing the records may have to go through: a few of them can be compressed from megabytes. */
    static long expandedBytes(Message.Records records) {
        return records.spans().stream().mapToLong(RecordBatch::expandedSize).sum();
    }

    private Future<Budget.Lease> reserveMemory() {
        CompletableFuture<Budget.Lease> grant = loop.budgets().reads().whenRoom((long) page.maxBytes() + FETCH_BYTES);
        return deadline.await(grant).recover(late -> {
            if (!grant.cancel(false)) {
                grant.thenAccept(Budget.Lease::close);
            }
            return Future.failedFuture(new ProblemException(NO_MEMORY));
        });
    }

    private Future<Sweep> wave(int width) {
        if (unread.isEmpty() || page.isFull()) {
            return Future.succeededFuture(this);
        }
        // A wave narrows rather than wait for memory: sweeps that held some and waited for more could deadlock.
        Budget.Lease extra = loop.budgets().reads().take(0);
        List<Asked> wave = new ArrayList<>();
        do {
            int log = unread.removeFirst();
            int maxBytes = Math.min(page.room(), FETCH_BYTES);
            wave.add(new Asked(
                    log, deadline.attempt(new Message.Fetch(target.log(log), cursor.offset(log), maxBytes, 0, true))));
        } while (wave.size() < width && !unread.isEmpty() && extra.tryAdd(FETCH_BYTES));
        return Future.all(wave.stream().map(Asked::reply).toList())
                .compose(all -> {
                    long stored = sum(wave, Message.Records::batchBytes);
                    long expanded = sum(wave, Sweep::expandedBytes);
                    // Batches are expanded one at a time.
                    extra.resize(
                            Math.max(0, Math.min(expanded, stored + CompressedBatch.MAX_EXPANDED_BYTES) - FETCH_BYTES));
                    return loop.compute(expanded, () -> take(wave));
                })
                .andThen(done -> extra.close())
                .compose(taken -> wave(Math.min(2 * width, WIDEST_WAVE)));
    }

    private static long sum(List<Asked> wave, ToLongFunction<Message.Records> bytes) {
        return wave.stream()
                .mapToLong(asked -> asked.reply.result() instanceof Message.Records got ? bytes.applyAsLong(got) : 0)
                .sum();
    }

    private Sweep take(List<Asked> wave) {
        for (Asked asked : wave) {
            if (!(asked.reply.result() instanceof Message.Failed failed)) {
                take(asked.log, (Message.Records) asked.reply.result());
            } else if (Deadline.passes(failed.problem())
                    || (failed.problem().code() == ErrorCode.INTERNAL && !page.isEmpty())) {
                // The records before a damaged range are served. The page that starts at it reports it.
                troubles.put(asked.log, failed.problem());
            } else {
                throw new ProblemException(failed.problem());
            }
        }
        return this;
    }

    private void take(int log, Message.Records records) {
        long from = cursor.offset(log);
        tails[log] = records.nextOffset();
        if (!page.isFull() && from < records.nextOffset()) {
            firstOnPage = page.isEmpty() ? log : firstOnPage;
            cursor.moveTo(log, page.add(log, from, records.spans()));
            if (cursor.offset(log) == from && !page.isFull()) {
                // Asking again at once would spin.
                troubles.put(
                        log, Problem.of(ErrorCode.UNAVAILABLE, "the log has records that it did not give; try again"));
                return;
            }
            // A log that got only the end of this page starts the next, or a busy neighbour could starve it.
            boolean cutShort = cursor.offset(log) < records.nextOffset() && log != firstOnPage;
            cursor.giveTurnTo(cutShort ? log : log + 1);
        }
        if (cursor.offset(log) < records.nextOffset()) {
            unread.addLast(log);
        }
    }
}
