package dev.ordo.broker.http.read;

import dev.ordo.broker.budget.Budget;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A log's latest records, printed in one style, kept for the followers whose turn has not yet come. */
final class Window {
    static final long KEEP_MILLIS = 2_000;

    private static final int MAX_BYTES = 4 << 20;

    /** The objects around a run, which outweigh one of a single small record. */
    private static final int OVERHEAD_BYTES = 256;

    private record Kept(Run run, int bytes, long sinceNanos) {}

    private final Budget budget;
    private final Budget.Lease lease;
    private final NavigableMap<Long, Kept> runs = new TreeMap<>();
    private long bytes;

    Window(Budget budget) {
        this.budget = budget;
        lease = budget.take(0);
    }

    /** The run that holds this offset, if it is still here. */
    @Nullable
    Run runAt(long offset) {
        Map.Entry<Long, Kept> floor = runs.floorEntry(offset);
        return floor != null && offset < floor.getValue().run.nextOffset() ? floor.getValue().run : null;
    }

    /** Keeps the page's records whatever their size, and makes room among the older ones. */
    void add(Page page) {
        int heapBytes = page.heapBytes() + OVERHEAD_BYTES;
        for (Page.Part part : page.handOver()) {
            Kept kept = new Kept(part.run(), heapBytes, System.nanoTime());
            Kept replaced = runs.put(part.run().firstOffset(), kept);
            charge(kept.bytes - (replaced == null ? 0 : replaced.bytes));
        }
        while (runs.size() > 1 && (bytes > MAX_BYTES || budget.isHalfFull())) {
            dropOldest();
        }
    }

    /** Drops what has had its time, and says whether anything is left. */
    boolean expire() {
        long oldest = System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(KEEP_MILLIS);
        while (!runs.isEmpty() && runs.firstEntry().getValue().sinceNanos - oldest <= 0) {
            dropOldest();
        }
        return !runs.isEmpty();
    }

    void close() {
        runs.clear();
        lease.close();
    }

    private void dropOldest() {
        charge(-runs.pollFirstEntry().getValue().bytes);
    }

    private void charge(int more) {
        bytes += more;
        lease.resize(bytes);
    }
}
