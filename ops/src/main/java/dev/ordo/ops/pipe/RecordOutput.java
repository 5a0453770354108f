package dev.ordo.ops.pipe;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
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
    private final JsonGenerator json;
    private final RecordWriter jsonWriter;
    private final RecordFields fields = new RecordFields();

    RecordOutput(OutputStream destination, Format format, boolean showsShard) throws IOException {
        this.format = format;
        this.showsShard = showsShard;
        out = new BufferedOutputStream(destination, BUFFER_BYTES);
        json = new JsonFactory().createGenerator(out).setRootValueSeparator(null);
        jsonWriter = new RecordWriter(json, Encoding.AUTO);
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
            json.writeRaw('\n');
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
        json.flush();
        out.flush();
    }
}
