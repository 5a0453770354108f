package dev.ordo.ops.pipe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.broker.http.exchange.Gzip;
import dev.ordo.broker.recordjson.Lines;
import dev.ordo.broker.recordjson.RecordFields;
import dev.ordo.broker.recordjson.RecordReader;
import dev.ordo.broker.recordjson.ValueReader;
import dev.ordo.client.Event;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.protocol.Header;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Units;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The records in a stream. Whatever could not be stored is refused here, before it is sent. */
final class RecordInput {
    /** JSON spends six bytes on a control character, and the largest record may consist of them. */
    private static final int MAX_JSON_LINE_BYTES = 8 * Limits.MAX_RECORD_BYTES;

    private final InputStream in;
    private final InputOptions options;
    private final Consumer<String> onSkip;
    private final byte @Nullable [] key;
    private final @Nullable ValueReader keyedJson;
    private final boolean isJson;
    private final Lines lines;
    private final RecordFields record = new RecordFields();
    private boolean wholeWasRead;

    /** {@code onSkip} is told the number and the fault of each line that is left out. */
    RecordInput(InputStream in, InputOptions options, Consumer<String> onSkip) {
        this.in = in;
        this.options = options;
        this.onSkip = onSkip;
        key = options.key == null ? null : options.key.getBytes(UTF_8);
        keyedJson = options.keyField == null ? null : new ValueReader(options.keyField);
        isJson = options.format == Format.JSONL || keyedJson != null;
        lines = new Lines(in, options.format == Format.JSONL ? MAX_JSON_LINE_BYTES : Limits.MAX_RECORD_BYTES);
    }

    /** Throws a {@link Failure} that names the line, if one is bad and may not be skipped. */
    boolean next() throws IOException {
        try {
            return options.format == Format.RAW ? readWhole() : readLine();
        } catch (ProblemException e) {
            throw new Failure(e.problem().detail());
        }
    }

    Event event() {
        return record.headers().isEmpty()
                ? Event.of(record.key().toArray(), record.value().toArray())
                : Event.of(record.key().toArray(), record.value().toArray(), record.headers());
    }

    /** The line of the current record. Raw input is one line. */
    long line() {
        return Math.max(1, lines.number());
    }

    /** Of the current record's key, value and headers. */
    long recordBytes() {
        long bytes = record.key().length() + (long) record.value().length();
        for (Header header : record.headers()) {
            byte[] value = header.value();
            bytes += header.name().getBytes(UTF_8).length + (value == null ? 0L : value.length);
        }
        return bytes;
    }

    private boolean readWhole() throws IOException {
        if (wholeWasRead) {
            return false;
        }
        wholeWasRead = true;
        byte[] whole = in.readNBytes(Limits.MAX_RECORD_BYTES + 1);
        if (whole.length > Limits.MAX_RECORD_BYTES) {
            throw new Failure("raw input is one record, which holds at most %s; split it"
                    .formatted(Units.formatSize(Limits.MAX_RECORD_BYTES)));
        }
        take(whole, 0, whole.length);
        return true;
    }

    private boolean readLine() {
        while (lines.next()) {
            if (lines.number() == 1) {
                refuseGzip();
            }
            if (isJson && lines.isBlank()) {
                continue;
            }
            try {
                lines.requireWhole();
                take(lines.array(), lines.start(), lines.length());
                return true;
            } catch (ProblemException e) {
                skipOrRefuse("line " + lines.number() + ": " + e.problem().detail());
            }
        }
        return false;
    }

    /** Rotated logs are gzipped, and would be stored as pieces cut wherever a byte happens to be an LF. */
    private void refuseGzip() {
        if (Gzip.startsAt(lines.array(), lines.start(), lines.start() + lines.length())) {
            throw new Failure("the input is gzipped; unpack it with: gzip -dc FILE | ordo produce TOPIC");
        }
    }

    private void take(byte[] bytes, int from, int length) {
        if (options.format == Format.JSONL) {
            RecordReader.IGNORING_POSITION.read(bytes, from, length, record);
        } else if (keyedJson != null) {
            keyedJson.read(bytes, from, length, record);
        } else {
            record.key().set(key);
            record.value().set(bytes, from, length);
        }
        Limits.checkRecordBytes(recordBytes());
    }

    private void skipOrRefuse(String fault) {
        if (!options.skipsInvalid()) {
            throw new Failure(fault + hint());
        }
        onSkip.accept(fault);
    }

    /** When the very first line is bad, the input is likely of another form altogether. */
    private String hint() {
        if (lines.number() > 1 || !isJson) {
            return "";
        } else if (lines.array()[lines.start()] == '[') {
            return " (if the input is one JSON array, make lines of it with: jq -c '.[]')";
        }
        return options.format == Format.JSONL ? " (to store lines as they are, leave --format out)" : "";
    }
}
