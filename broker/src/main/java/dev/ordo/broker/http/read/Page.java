package dev.ordo.broker.http.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.broker.recordjson.RecordFields;
import dev.ordo.broker.recordjson.RecordWriter;
import dev.ordo.broker.recordjson.Slice;
import dev.ordo.protocol.RecordCursor;
import dev.ordo.protocol.Span;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.Unpooled;
import io.vertx.core.internal.buffer.BufferInternal;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** A page's JSON, printed straight from the stored batches as they come. */
final class Page {
    private static final JsonFactory JSON = new JsonFactory();

    /** A guess that keeps a read with a small {@code limit} from fetching a whole page's bytes. */
    private static final int BYTES_PER_RECORD = 1 << 10;

    private final Target target;
    private final ReadOptions options;
    private final ByteBuf out = Unpooled.buffer();
    private final JsonGenerator json;
    private final RecordWriter writer;

    private int records;
    private boolean full;

    Page(Target target, ReadOptions options) {
        this.target = target;
        this.options = options;
        try {
            this.json = JSON.createGenerator((OutputStream) new ByteBufOutputStream(out));
            json.writeStartObject();
            json.writeArrayFieldStart("records");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.writer = new RecordWriter(json, options.encoding());
    }

    boolean isEmpty() {
        return records == 0;
    }

    boolean isFull() {
        return full;
    }

    /** About how many stored bytes would fill the page. */
    int room() {
        long byLimit = Math.min(options.limit() - records, Integer.MAX_VALUE) * BYTES_PER_RECORD;
        return (int) Math.max(1, Math.min(options.maxBytes() - size(), byLimit));
    }

    int heapBytes() {
        return out.capacity();
    }

    /** Adds a log's records from {@code offset} on while they fit, and returns the offset after the last one added. */
    long add(int log, long offset, List<Span> spans) throws IOException {
        int shard = target.showsShards() ? target.shard(log) : RecordWriter.NO_SHARD;
        long next = offset;
        // Not a field: it points into a span, which can be many times the page and must not live as long.
        RecordFields record = new RecordFields();
        for (Span span : spans) {
            RecordCursor stored = new RecordCursor(span);
            stored.skipTo(next);
            while (!full && stored.next() && add(shard, span.timestamp(), stored, record)) {
                next = stored.offset() + 1;
            }
        }
        return next;
    }

    Response finish(Cursor cursor, boolean caughtUp) {
        try (json) {
            json.writeEndArray();
            json.writeStringField("cursor", cursor.toText(target.route().name()));
            if (!target.allShards()) {
                json.writeNumberField("next_offset", cursor.offset(0));
            }
            json.writeBooleanField("caught_up", caughtUp);
            json.writeEndObject();
            json.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Response(200, Response.JSON, BufferInternal.buffer(out));
    }

    private boolean add(int shard, long timestamp, RecordCursor stored, RecordFields record) throws IOException {
        int before = size();
        record.clear();
        view(record.key(), stored.array(), stored.keyOffset(), stored.keyLength());
        view(record.value(), stored.array(), stored.valueOffset(), stored.valueLength());
        if (stored.headerCount() > 0) {
            record.headers().addAll(stored.headers());
        }
        writer.write(shard, stored.offset(), timestamp, record);
        // A record's size as JSON is known only once it is printed. The first stays, or a reader could be stuck.
        if (records > 0 && size() > options.maxBytes()) {
            json.flush();
            out.writerIndex(before);
            full = true;
            return false;
        }
        records++;
        full = records == options.limit() || size() >= options.maxBytes();
        return true;
    }

    private int size() {
        return out.writerIndex() + json.getOutputBuffered();
    }

    private static void view(Slice slice, byte[] array, int offset, int length) {
        if (length >= 0) {
            slice.set(array, offset, length);
        }
    }
}
