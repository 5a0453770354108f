package dev.ordo.storage.log;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Divides a segment into <i>spans</i>, and knows the first offset, time and position of each. A span is several whole
 * excerpts within 64 KiB, or a single larger one. Thread-safe; its lock never spans I/O.
 */
final class SparseIndex {
    static final int SPAN_BYTES = 64 << 10;

    /** The bytes {@code [from, to)} of a queue file. */
    record Range(int from, int to) {
        int bytes() {
            return to - from;
        }

        Range endingBy(int position) {
            return new Range(from, Math.max(from, Math.min(to, position)));
        }
    }

    // The columns of a row. Each is sorted.
    private static final int OFFSET = 0;
    private static final int TIMESTAMP = 1;
    private static final int POSITION = 2;
    private static final int COLUMNS = 3;

    private long[] rows = new long[4 * COLUMNS];
    private int count;

    /** Where the last span ends. */
    private int end;

    static SparseIndex decode(byte[] bytes) {
        ByteBuffer source = ByteBuffer.wrap(bytes);
        SparseIndex index = new SparseIndex();
        index.end = source.getInt();
        index.rows = new long[source.remaining() / Long.BYTES];
        index.count = index.rows.length / COLUMNS;
        source.asLongBuffer().get(index.rows);
        return index;
    }

    synchronized byte[] encode() {
        ByteBuffer target = ByteBuffer.allocate(Integer.BYTES + count * COLUMNS * Long.BYTES);
        target.putInt(end).asLongBuffer().put(rows, 0, count * COLUMNS);
        return target.array();
    }

    /** Notes the segment's next excerpt, which takes the bytes {@code [from, to)}. */
    synchronized void add(Excerpt excerpt, int from, int to) {
        if (count == 0 || to - get(count - 1, POSITION) > SPAN_BYTES) {
            int row = count++ * COLUMNS;
            if (row == rows.length) {
                rows = Arrays.copyOf(rows, 2 * row);
            }
            rows[row + OFFSET] = excerpt.firstOffset();
            rows[row + TIMESTAMP] = excerpt.timestamp();
            rows[row + POSITION] = from;
        }
        end = to;
    }

    /** The span that holds an offset, and as many of the following ones as keep the range within a size. */
    synchronized Range spansFrom(long offset, long maxBytes) {
        int first = lastAtMost(OFFSET, offset);
        if (first < 0) {
            return new Range(0, 0);
        }
        int from = (int) get(first, POSITION);
        if (end - from <= maxBytes) {
            return new Range(from, end);
        }
        int beyond = Math.max(first + 1, lastAtMost(POSITION, from + maxBytes));
        return new Range(from, beyond < count ? (int) get(beyond, POSITION) : end);
    }

    /** The span that holds a position. */
    synchronized Range spanAt(int position) {
        int span = lastAtMost(POSITION, position);
        return span < 0 ? new Range(0, 0) : spansFrom(get(span, OFFSET), 0);
    }

    /** Whether a read of an excerpt would look at the bytes {@code [from, to)}, where it is. */
    boolean finds(Excerpt excerpt, int from, int to) {
        Range first = spansFrom(excerpt.firstOffset(), 0);
        return first.from() <= from && to <= first.to() && first.equals(spansFrom(excerpt.nextOffset() - 1, 0));
    }

    /** An offset before which every excerpt is older than a time, and at most one span before the first that is not. */
    synchronized long offsetBefore(long timestamp) {
        int span = timestamp == Long.MIN_VALUE ? -1 : lastAtMost(TIMESTAMP, timestamp - 1);
        return span < 0 ? 0 : get(span, OFFSET);
    }

    private int lastAtMost(int column, long value) {
        return Sorted.firstAbove(count, row -> get(row, column), value) - 1;
    }

    private long get(int row, int column) {
        return rows[row * COLUMNS + column];
    }
}
