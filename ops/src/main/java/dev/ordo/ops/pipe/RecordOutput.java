package dev.ordo.ops.pipe;

import dev.ordo.broker.recordjson.Encoding;
import dev.ordo.broker.recordjson.RecordFields;
import dev.ordo.broker.recordjson.RecordWriter;
import dev.ordo.broker.recordjson.Slice;
import dev.ordo.client.Entry;
import dev.ordo.ops.terminal.Progress;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Prints records through a buffer that holds only whole ones, so that output which is cut short ends with one. */
final class RecordOutput {
    private static final int FLUSH_BYTES = 64 << 10;

    private final OutputStream out;
    private final Format format;
    private final boolean showsShard;
    private final Progress progress;
    private final RecordWriter json = new RecordWriter(Encoding.AUTO);
    private final RecordFields fields = new RecordFields();

    /** The values that wait to be printed, or in JSON the parts of the record at hand. */
    private byte[] bytes = new byte[2 * FLUSH_BYTES];

    private int size;
    private long printed;

    RecordOutput(OutputStream out, Format format, boolean showsShard, Progress progress) {
        this.out = out;
        this.format = format;
        this.showsShard = showsShard;
        this.progress = progress;
    }

    /** Returns once all are written out. After a failed read too, the output holds all that came before it. */
    void print(Iterable<Entry> entries) throws IOException {
        try {
            for (Entry entry : entries) {
                write(entry);
            }
        } finally {
            flush();
        }
    }

    /** Runs something that writes to the terminal, clear of the line that shows progress. */
    void besideProgress(Runnable message) {
        progress.makeWayFor(message);
    }

    private void write(Entry entry) throws IOException {
        if (format == Format.JSONL) {
            addRecord(entry);
        } else {
            addValue(entry);
        }
        if (size + json.size() >= FLUSH_BYTES) {
            flush();
        }
    }

    private void flush() throws IOException {
        int count = size + json.size();
        size = 0;
        json.truncate(0);
        out.write(format == Format.JSONL ? json.array() : bytes, 0, count);
        printed += count;
        progress.show(printed, Progress.UNKNOWN_TOTAL);
    }

    private void addValue(Entry entry) {
        int length = Math.max(0, entry.valueLength());
        reserve(size + length + 1);
        entry.copyValueTo(bytes, size);
        size += length;
        if (format == Format.LINES) {
            bytes[size++] = '\n';
        }
    }

    private void addRecord(Entry entry) {
        int valueStart = Math.max(0, entry.keyLength());
        reserve(valueStart + Math.max(0, entry.valueLength()));
        entry.copyKeyTo(bytes, 0);
        entry.copyValueTo(bytes, valueStart);
        fields.clear();
        point(fields.key(), 0, entry.keyLength());
        point(fields.value(), valueStart, entry.valueLength());
        if (!entry.headers().isEmpty()) {
            fields.headers().addAll(entry.headers());
        }
        json.write(showsShard ? entry.shard() : RecordWriter.NO_SHARD, entry.offset(), entry.timestamp(), fields);
        json.writeByte('\n');
    }

    private void point(Slice part, int from, int length) {
        if (length >= 0) {
            part.set(bytes, from, length);
        }
    }

    private void reserve(int capacity) {
        if (capacity > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(capacity, 2 * bytes.length));
        }
    }
}
