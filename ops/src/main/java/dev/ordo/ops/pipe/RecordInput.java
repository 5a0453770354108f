package dev.ordo.ops.pipe;

import dev.ordo.broker.recordjson.Lines;
import dev.ordo.broker.recordjson.RecordFields;
import dev.ordo.broker.recordjson.RecordReader;
import dev.ordo.broker.recordjson.ValueReader;
import dev.ordo.protocol.Header;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Units;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The records in a stream. Whatever could not be stored throws {@link ProblemException} here, before it is sent. */
final class RecordInput {
    /** JSON spends six bytes on a control character, and the largest record may consist of them. */
    private static final int MAX_JSON_LINE_BYTES = 8 * Limits.MAX_RECORD_BYTES;

    private final InputStream in;
    private final Format format;
    private final byte @Nullable [] key;
    private final @Nullable ValueReader keyedJson;
    private final Lines lines;
    private final RecordFields record = new RecordFields();
    private boolean wholeWasRead;

    RecordInput(InputStream in, Format format, byte @Nullable [] key, @Nullable String keyField) {
        this.in = in;
        this.format = format;
        this.key = key;
        keyedJson = keyField == null ? null : new ValueReader(keyField);
        lines = new Lines(in, format == Format.JSONL ? MAX_JSON_LINE_BYTES : Limits.MAX_RECORD_BYTES);
    }

    boolean next() throws IOException {
        boolean found = format == Format.RAW ? readWhole() : readLine();
        if (found) {
            Limits.checkRecordBytes(recordBytes());
        }
        return found;
    }

    /** Valid until the next call of {@link #next}. */
    RecordFields record() {
        return record;
    }

    /** The line of the current record, or of the one that was refused. Raw input is one line. */
    long line() {
        return Math.max(1, lines.number());
    }

    private boolean readWhole() throws IOException {
        if (wholeWasRead) {
            return false;
        }
        wholeWasRead = true;
        byte[] whole = in.readNBytes(Limits.MAX_RECORD_BYTES + 1);
        if (whole.length > Limits.MAX_RECORD_BYTES) {
            throw ProblemException.tooLarge(
                    "raw input is one record, which holds at most %s; split it"
                            .formatted(Units.formatSize(Limits.MAX_RECORD_BYTES)),
                    Limits.MAX_RECORD_BYTES);
        }
        takeValue(whole, 0, whole.length);
        return true;
    }

    private boolean readLine() throws IOException {
        boolean isJson = format == Format.JSONL || keyedJson != null;
        do {
            if (!lines.next()) {
                return false;
            }
        } while (isJson && lines.isBlank());
        lines.requireWhole();

        if (format == Format.JSONL) {
            RecordReader.IGNORING_POSITION.read(lines.array(), lines.start(), lines.length(), record);
        } else {
            takeValue(lines.array(), lines.start(), lines.length());
        }
        return true;
    }

    private void takeValue(byte[] bytes, int from, int length) {
        if (keyedJson != null) {
            keyedJson.read(bytes, from, length, record);
        } else {
            record.key().set(key);
            record.value().set(bytes, from, length);
        }
    }

    private long recordBytes() {
        long bytes = record.key().length() + (long) record.value().length();
        for (Header header : record.headers()) {
            byte[] value = header.value();
            bytes += header.name().getBytes(StandardCharsets.UTF_8).length + (value == null ? 0L : value.length);
        }
        return bytes;
    }
}
