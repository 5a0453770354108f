package dev.ordo.storage.log;

import dev.ordo.storage.RecentBytes;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a log's latest excerpts in {@link RecentBytes}. Thread-safe; its lock never spans I/O. */
final class RecentExcerpts {
    private static final int MIN_CAPACITY = 16;

    private final RecentBytes memory;

    // The first count elements describe consecutive excerpts. Any of them may have been evicted.
    private long[] nextOffsets = {};
    private long[] tickets = {};
    private int count;

    RecentExcerpts(RecentBytes memory) {
        this.memory = memory;
    }

    synchronized void add(Excerpt excerpt) {
        if (count > 0 && nextOffsets[count - 1] != excerpt.firstOffset()) {
            clear();
        }
        if (count == tickets.length) {
            compact();
        }
        nextOffsets[count] = excerpt.nextOffset();
        tickets[count++] = memory.keep(excerpt, excerpt.payload().remaining());
    }

    /** Forgets evicted excerpts, and leaves room for as many again as remain. */
    private void compact() {
        int evicted = 0;
        while (evicted < count && memory.find(tickets[evicted]) == null) {
            evicted++;
        }
        count -= evicted;
        int capacity = Math.max(MIN_CAPACITY, 2 * count);
        nextOffsets = Arrays.copyOfRange(nextOffsets, evicted, evicted + capacity);
        tickets = Arrays.copyOfRange(tickets, evicted, evicted + capacity);
    }

    /** Frees the arrays of a log that was once busy and whose excerpts have all been evicted. */
    synchronized void shrink() {
        if (count > 0 && memory.find(tickets[count - 1]) == null) {
            compact();
        }
    }

    synchronized void clear() {
        nextOffsets = new long[0];
        tickets = new long[0];
        count = 0;
    }

    /** Excerpts from the one that holds an offset on, short of an end; null if that one is not in memory. */
    synchronized @Nullable List<Excerpt> read(long offset, long endOffset, int maxBytes) {
        Page page = new Page(offset, maxBytes);
        for (int i = Sorted.firstAbove(count, at -> nextOffsets[at], offset); i < count && !page.isFull(); i++) {
            if (!(memory.find(tickets[i]) instanceof Excerpt kept)
                    || kept.firstOffset() > page.nextOffset()
                    || kept.firstOffset() >= endOffset) {
                break;
            }
            // Each reader gets a buffer of its own, whose position it may move.
            page.offer(new Excerpt(
                    kept.firstOffset(),
                    kept.count(),
                    kept.timestamp(),
                    kept.payload().slice()));
        }
        return page.isEmpty() ? null : page.excerpts();
    }
}
