package dev.ordo.raft;

import dev.ordo.raft.RangeCopies.Supply;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;

/**
 * Fetches a copy's next pieces while the copier writes and forces earlier ones. Only a piece says where the next one starts, so
 * they are still asked for one after another.
 */
final class ReadAhead implements AutoCloseable {
    static final int PIECES = 16;

    private final LongFunction<Supply> fetch;
    private final long end;
    private final Deque<CompletableFuture<Supply>> ahead = new ArrayDeque<>();

    ReadAhead(LongFunction<Supply> fetch, long end) {
        this.fetch = fetch;
        this.end = end;
    }

    /** The piece at that offset, which must be where the last one ended if that had records. Blocks. */
    Supply next(long offset) {
        Supply supply = ahead.isEmpty() ? fetch.apply(offset) : ahead.remove().join();
        if (!goesOn(supply)) {
            ahead.clear();
            return supply;
        }
        while (ahead.size() < PIECES) {
            CompletableFuture<Supply> last =
                    ahead.isEmpty() ? CompletableFuture.completedFuture(supply) : ahead.getLast();
            ahead.add(last.thenApplyAsync(before -> goesOn(before) ? fetch.apply(before.end()) : before, Workers.POOL));
        }
        return supply;
    }

    @Override
    public void close() {
        ahead.forEach(piece -> piece.cancel(false));
    }

    private boolean goesOn(Supply supply) {
        return !supply.excerpts().isEmpty() && supply.end() < end;
    }
}
