package dev.ordo.broker.http.read;

import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;

/** The records of one write to a stream. It is small, because it is what a client that stops reading goes on costing. */
final class Portion {
    private static final int MAX_BYTES = 32 << 10;

    private final long limit;
    private final int maxBytes;
    private final boolean takesLargeRecord;
    private final List<ByteBuf> records = new ArrayList<>(2);
    private long count;
    private int bytes;
    private int refusedBytes;

    /** @param takesLargeRecord whether there is memory for a record that is larger than a portion */
    Portion(ReadOptions options, boolean takesLargeRecord) {
        this.limit = options.limit();
        this.maxBytes = Math.min(options.maxBytes(), MAX_BYTES);
        this.takesLargeRecord = takesLargeRecord;
    }

    /** Takes as many as fit of the run's records from {@code from} up to {@code until}, and returns where it stopped. */
    long take(Run run, long from, long until) {
        long end = Math.min(until, run.nextOffset());
        long to = from;
        while (to < end && fits(count + to - from, bytes + run.bytes(from, to + 1))) {
            to++;
        }
        if (to > from) {
            records.add(run.cut(from, to));
            count += to - from;
            bytes += run.bytes(from, to);
        }
        refusedBytes = to < end ? run.bytes(to, to + 1) : 0;
        return to;
    }

    /** Whether a record was turned away. */
    boolean isFull() {
        return refusedBytes > 0;
    }

    /** The size of that record. */
    int refusedBytes() {
        return refusedBytes;
    }

    boolean isEmpty() {
        return count == 0;
    }

    List<ByteBuf> records() {
        return records;
    }

    private boolean fits(long recordsBefore, int bytesAfter) {
        return recordsBefore == 0
                ? bytesAfter <= MAX_BYTES || takesLargeRecord
                : recordsBefore < limit && bytesAfter <= maxBytes;
    }
}
