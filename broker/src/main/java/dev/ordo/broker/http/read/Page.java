package dev.ordo.broker.http.read;

import dev.ordo.broker.http.exchange.Target;
import dev.ordo.broker.recordjson.RecordWriter;
import dev.ordo.protocol.RecordBatch;
import dev.ordo.protocol.RecordCursor;
import dev.ordo.protocol.Span;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Records as JSON, printed straight from the stored batches as they come, up to a count and a size. */
final class Page {
    /** What one log added in one go. */
    record Part(int log, Run run) {}

    private record Mark(int log, long firstOffset, long nextOffset, int firstRecord) {}

    /** Until the page has records to go by. A low guess costs a second fetch, a high one bytes that are fetched in vain. */
    private static final int GUESSED_RECORD_BYTES = 256;

    /** About what JSON adds to a record: its position, the names of its fields, and punctuation. */
    private static final int FRAMING_BYTES = 64;

    private final Target target;
    private final long limit;
    private final int maxBytes;
    private final Style style;
    private final List<Mark> marks = new ArrayList<>();

    private RecordWriter writer;

    /** Where each record starts, and where the last one ends. */
    private int[] bounds = new int[16];

    private int records;
    private boolean full;

    Page(Target target, Style style, long limit, int maxBytes) {
        this.target = target;
        this.limit = limit;
        this.maxBytes = maxBytes;
        this.style = style;
        writer = style.newWriter();
    }

    boolean isEmpty() {
        return records == 0;
    }

    boolean isFull() {
        return full;
    }

    int maxBytes() {
        return maxBytes;
    }

    /** About how many stored bytes would fill the page. */
    int room() {
        return Math.max(1, roomFor(records == 0 ? GUESSED_RECORD_BYTES : writer.size() / records));
    }

    int heapBytes() {
        return writer.array().length + bounds.length * Integer.BYTES;
    }

    /** Adds a log's records from {@code offset} on while they fit, and returns the offset after the last one added. */
    long add(int log, long offset, List<Span> spans) {
        int shard = target.showsShards() ? target.shard(log) : RecordWriter.NO_SHARD;
        int before = records;
        if (!spans.isEmpty() && spans.get(0).firstOffset() > offset) {
            throw new IllegalStateException("a fetch of offset " + offset + " began after it");
        }
        reserve(offset, spans);
        for (Span span : spans) {
            RecordCursor stored = new RecordCursor(span);
            stored.skipTo(offset);
            while (!full && stored.next()) {
                add(shard, span.timestamp(), stored);
            }
        }
        long next = offset + records - before;
        if (next > offset) {
            marks.add(new Mark(log, offset, next, before));
        }
        return next;
    }

    /** All the records, each followed by the separator. */
    ByteBuf json() {
        return Unpooled.wrappedBuffer(writer.array(), 0, writer.size());
    }

    /** The page lets go of its records: the futures of a stream's first sweep keep it for as long as the stream lasts. */
    List<Part> handOver() {
        List<Part> parts = marks.stream()
                .map(mark -> new Part(
                        mark.log, new Run(mark.firstOffset, mark.nextOffset, writer.array(), bounds, mark.firstRecord)))
                .toList();
        marks.clear();
        writer = style.newWriter();
        bounds = new int[1];
        records = 0;
        return parts;
    }

    private void add(int shard, long timestamp, RecordCursor stored) {
        writer.write(shard, timestamp, stored);
        // A record's size as JSON is known only once it is printed. The first stays, or a reader could be stuck.
        if (records > 0 && writer.size() > maxBytes) {
            writer.truncate(bounds[records]);
            full = true;
            return;
        }
        writer.writeByte(style.media().separator());
        if (++records == bounds.length) {
            bounds = Arrays.copyOf(bounds, 4 * records);
        }
        bounds[records] = writer.size();
        full = records == limit || writer.size() >= maxBytes;
    }

    private void reserve(long offset, List<Span> spans) {
        long count = 0;
        long bytes = 0;
        for (Span span : spans) {
            count += span.count();
            bytes += RecordBatch.expandedSize(span);
        }
        if (count > 0) {
            long recordBytes = bytes / count + FRAMING_BYTES;
            long wanted = spans.get(spans.size() - 1).nextOffset() - offset;
            writer.reserve((int) Math.min(wanted * recordBytes, roomFor(recordBytes) + recordBytes));
        }
    }

    private int roomFor(long recordBytes) {
        return (int) Math.min(maxBytes - writer.size(), Math.min(limit - records, Integer.MAX_VALUE) * recordBytes);
    }
}
