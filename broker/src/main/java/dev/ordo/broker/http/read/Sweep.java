package dev.ordo.broker.http.read;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.Future;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One round of the logs, which fills a page with what is there now, and moves the cursor past it.
 *
 * <p>Logs take turns from page to page, rather than sharing each one: a fetch brings a whole stored span however few
 * of its records are wanted, so a page with a few records from each of many shards would read most of them in vain.
 * For the same reason logs are asked in waves, which start with one log and widen only while the page has room.
 */
final class Sweep {
    /** What one fetch asks for at most, and is expected to take in memory. */
    static final int FETCH_BYTES = 1 << 20;

    private static final int WIDEST_WAVE = 16;

    private record Asked(int log, Future<Message.Reply> reply) {}

    private final Loop loop;
    private final Deadline deadline;
    private final Target target;
    private final Cursor cursor;
    private final Page page;

    /** The logs that may have more records, in the order of their turns. */
    private final Deque<Integer> unread = new ArrayDeque<>();

    private int firstOnPage;
    private @Nullable Problem trouble;

    Sweep(Loop loop, Deadline deadline, Target target, Cursor cursor, Page page) {
        this.loop = loop;
        this.deadline = deadline;
        this.target = target;
        this.cursor = cursor;
        this.page = page;
        for (int i = 0; i < cursor.logs(); i++) {
            unread.add((cursor.turn() + i) % cursor.logs());
        }
    }

    /** The caller must hold memory for the page and one fetch. */
    Future<Sweep> run() {
        return wave(1);
    }

    Page page() {
        return page;
    }

    /** Why a log could not be read this time. The others were, so one shard without a leader holds up no other. */
    @Nullable
    Problem trouble() {
        return trouble;
    }

    /** Whether every log was seen at its tail, which a fresh fetch vouches for. */
    boolean caughtUp() {
        return unread.isEmpty() && trouble == null;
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
                    long bytes = wave.stream().mapToLong(Sweep::bytes).sum();
                    extra.resize(Math.max(0, bytes - FETCH_BYTES));
                    return loop.compute(bytes, () -> take(wave));
                })
                .andThen(done -> extra.close())
                .compose(taken -> wave(Math.min(2 * width, WIDEST_WAVE)));
    }

    private static long bytes(Asked asked) {
        return asked.reply.result() instanceof Message.Records records ? records.batchBytes() : 0;
    }

    private Sweep take(List<Asked> wave) throws IOException {
        for (Asked asked : wave) {
            if (!(asked.reply.result() instanceof Message.Failed failed)) {
                take(asked.log, (Message.Records) asked.reply.result());
            } else if (Deadline.passes(failed.problem())
                    || (failed.problem().code() == ErrorCode.INTERNAL && !page.isEmpty())) {
                // The records before a damaged range are served. The page that starts at it reports it.
                trouble = failed.problem();
            } else {
                throw new ProblemException(failed.problem());
            }
        }
        return this;
    }

    private void take(int log, Message.Records records) throws IOException {
        long from = cursor.offset(log);
        if (!page.isFull() && from < records.nextOffset()) {
            firstOnPage = page.isEmpty() ? log : firstOnPage;
            cursor.moveTo(log, page.add(log, from, records.spans()));
            if (cursor.offset(log) == from && !page.isFull()) {
                // Asking again at once would spin.
                trouble = Problem.of(ErrorCode.UNAVAILABLE, "the log has records that it did not give; try again");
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
