package dev.ordo.ops.pipe;

import dev.ordo.broker.recordjson.Encoding;
import dev.ordo.broker.recordjson.RecordFields;
import dev.ordo.broker.recordjson.RecordWriter;
import dev.ordo.client.Entry;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Prints records through a buffer. */
final class RecordOutput {
    private static final int BUFFER_BYTES = 64 << 10;

    private final Format format;
    private final boolean showsShard;
    private final OutputStream out;
    private final RecordWriter jsonWriter;
    private final RecordFields fields = new RecordFields();

    RecordOutput(OutputStream destination, Format format, boolean showsShard) throws IOException {
        this.format = format;
        this.showsShard = showsShard;
        out = new BufferedOutputStream(destination, BUFFER_BYTES);
        jsonWriter = new RecordWriter(Encoding.AUTO);
    }

    void write(Entry entry) throws IOException {
        byte[] value = entry.value();
        if (format == Format.JSONL) {
            fields.clear();
            fields.key().set(entry.key());
            fields.value().set(value);
            fields.headers().addAll(entry.headers());
            jsonWriter.write(
                    showsShard ? entry.shard() : RecordWriter.NO_SHARD, entry.offset(), entry.timestamp(), fields);
            jsonWriter.writeByte('\n');
            out.write(jsonWriter.array(), 0, jsonWriter.size());
            jsonWriter.truncate(0);
            return;
        }
        if (value != null) {
            out.write(value);
        }
        if (format == Format.LINES) {
            out.write('\n');
        }
    }

    void flush() throws IOException {
        out.flush();
    }
}
