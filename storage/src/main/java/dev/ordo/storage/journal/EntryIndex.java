package dev.ordo.storage.journal;

import dev.ordo.storage.RecentBytes;
import java.util.Arrays;

/**
 * What is known in memory of a run of one group's entries, in one primitive array. Not thread-safe.
 *
 * <p>A replay can meet entries out of order, because old ones are copied forward, so the run may have holes until the
 * replay ends.
 */
final class EntryIndex {
    // The columns of a row.
    private static final int LOCATION = 0;
    private static final int TERM = 1;
    private static final int SIZE_AND_KIND = 2;
    private static final int TICKET = 3;
    private static final int COLUMNS = 4;

    private long[] rows = {};

    // The run is [start, end). Rows beyond it are zero.
    private long start;
    private long end;

    long start() {
        return start;
    }

    long end() {
        return end;
    }

    boolean has(long index) {
        return index >= start && index < end && location(index) != Location.NONE;
    }

    long location(long index) {
        return rows[row(index) + LOCATION];
    }

    long term(long index) {
        return rows[row(index) + TERM];
    }

    byte kind(long index) {
        return (byte) rows[row(index) + SIZE_AND_KIND];
    }

    /** The bytes that the entry takes in its file. */
    int size(long index) {
        return (int) (rows[row(index) + SIZE_AND_KIND] >>> Byte.SIZE);
    }

    /** The entry's ticket in {@link RecentBytes}. */
    long ticket(long index) {
        return rows[row(index) + TICKET];
    }

    void setTicket(long index, long ticket) {
        rows[row(index) + TICKET] = ticket;
    }

    void put(Change entry, long location) {
        long index = entry.index();
        if (start == end) {
            start = index;
            end = index;
        }
        if (index < start) {
            reshape(index, end);
        } else if (row(index) >= rows.length) {
            reshape(start, index + 1);
        }
        end = Math.max(end, index + 1);
        int row = row(index);
        rows[row + LOCATION] = location;
        rows[row + TERM] = entry.term();
        rows[row + SIZE_AND_KIND] = (long) entry.size() << Byte.SIZE | Byte.toUnsignedLong(entry.kind());
    }

    void dropBefore(long index) {
        if (index > start) {
            reshape(Math.min(index, end), end);
        }
    }

    void dropFrom(long index) {
        if (index < end) {
            long newEnd = Math.max(start, index);
            Arrays.fill(rows, row(newEnd), row(end), 0);
            end = newEnd;
        }
    }

    /** Moves the run into an array for {@code [newStart, newEnd)}, with room to grow by half. */
    private void reshape(long newStart, long newEnd) {
        long count = newEnd - newStart;
        long[] reshaped = new long[Math.toIntExact((count + count / 2) * COLUMNS)];
        long from = Math.max(start, newStart);
        System.arraycopy(rows, row(from), reshaped, (int) (from - newStart) * COLUMNS, row(end) - row(from));
        rows = reshaped;
        start = newStart;
    }

    private int row(long index) {
        return Math.toIntExact((index - start) * COLUMNS);
    }
}
