package dev.ordo.broker.recordjson;

import static dev.ordo.broker.recordjson.JsonBuffer.ascii;

import dev.ordo.protocol.Header;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RecordCursor;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Writes each record as one JSON object with no line break in it, which {@link RecordReader} turns into the same bytes.
 * They gather in {@link #array()} until the caller takes them and {@linkplain #truncate truncates}.
 */
public final class RecordWriter {
    /** In place of the shard, for the records of a global topic. */
    public static final int NO_SHARD = -1;

    private static final byte[] KEY = ascii(",\"key\":\"");
    private static final byte[] KEY_BASE64 = ascii(",\"key_base64\":\"");
    private static final byte[] VALUE = ascii(",\"value\":\"");
    private static final byte[] VALUE_BASE64 = ascii(",\"value_base64\":\"");
    private static final byte[] VALUE_JSON = ascii(",\"value_json\":");
    private static final byte[] NO_VALUE = ascii(",\"value\":null");
    private static final byte[] FIRST_HEADER = ascii(",\"headers\":[{\"name\":\"");
    private static final byte[] NEXT_HEADER = ascii("},{\"name\":\"");
    private static final byte[] HEADERS_END = ascii("}]");
    private static final byte[] SHARD = ascii("{\"shard\":");
    private static final byte[] OFFSET = ascii(",\"offset\":");
    private static final byte[] OFFSET_FIRST = ascii("{\"offset\":");

    private final JsonBuffer json = new JsonBuffer();
    private final Encoding encoding;
    private final boolean forStream;
    private final Slice scratch = new Slice();

    /** Records that were stored together have one time, so it is printed once. */
    private byte[] timestampField = timestampField(0);

    private long timestamp;

    public RecordWriter(Encoding encoding) {
        this(encoding, false);
    }

    /**
     * @param forStream whether Unicode's line separators are escaped inside {@code value_json} too, which keeps its
     *     meaning but not its bytes
     */
    public RecordWriter(Encoding encoding, boolean forStream) {
        this.encoding = encoding;
        this.forStream = forStream;
    }

    public void write(int shard, long offset, long timestamp, RecordFields record) {
        writePosition(shard, offset, timestamp);
        writeKey(record.key().array(), record.key().offset(), record.key().length());
        writeValue(
                record.value().array(), record.value().offset(), record.value().length());
        byte[] opening = FIRST_HEADER;
        for (Header header : record.headers()) {
            byte[] name = header.name().getBytes(StandardCharsets.UTF_8);
            scratch.set(header.value());
            writeHeaderName(opening, name, 0, name.length);
            writeBytes(VALUE, VALUE_BASE64, scratch.array(), 0, scratch.length());
            opening = NEXT_HEADER;
        }
        close(record.headers().size());
    }

    /** Writes the record at which the cursor stands. */
    public void write(int shard, long timestamp, RecordCursor record) {
        byte[] array = record.array();
        writePosition(shard, record.offset(), timestamp);
        writeKey(array, record.keyOffset(), record.keyLength());
        writeValue(array, record.valueOffset(), record.valueLength());
        for (byte[] opening = FIRST_HEADER; record.nextHeader(); opening = NEXT_HEADER) {
            writeHeaderName(opening, array, record.headerNameOffset(), record.headerNameLength());
            writeBytes(VALUE, VALUE_BASE64, array, record.headerValueOffset(), record.headerValueLength());
        }
        close(record.headerCount());
    }

    /** Writes what goes between records, such as a newline. */
    public void writeByte(char ascii) {
        json.raw(ascii);
    }

    /** Holds what was written in its first {@link #size} bytes. The next write may replace it. */
    public byte[] array() {
        return json.array();
    }

    public int size() {
        return json.size();
    }

    public void truncate(int size) {
        json.truncate(size);
    }

    /** Makes room for so many more bytes at once, which saves growing in steps. */
    public void reserve(int bytes) {
        json.reserve(bytes);
    }

    private void writePosition(int shard, long offset, long time) {
        if (shard != NO_SHARD) {
            json.raw(SHARD);
            json.number(shard);
        }
        json.raw(shard == NO_SHARD ? OFFSET_FIRST : OFFSET);
        json.number(offset);
        if (time != timestamp) {
            timestamp = time;
            timestampField = timestampField(time);
        }
        json.raw(timestampField);
    }

    private void writeKey(byte @Nullable [] bytes, int from, int length) {
        if (bytes != null && length >= 0) {
            writeBytes(KEY, KEY_BASE64, bytes, from, length);
        }
    }

    private void writeValue(byte @Nullable [] bytes, int from, int length) {
        if (encoding != Encoding.JSON || bytes == null || !isOneJsonLine(bytes, from, length)) {
            writeBytes(VALUE, VALUE_BASE64, bytes, from, length);
            return;
        }
        json.raw(VALUE_JSON);
        if (forStream) {
            json.withoutLineBreaks(bytes, from, length);
        } else {
            json.raw(bytes, from, length);
        }
    }

    /** A name is always UTF-8: a batch with another is refused. */
    private void writeHeaderName(byte[] opening, byte[] name, int from, int length) {
        json.raw(opening);
        json.text(name, from, length);
        json.raw('"');
    }

    private void writeBytes(byte[] asText, byte[] asBase64, byte @Nullable [] bytes, int from, int length) {
        if (bytes == null || length < 0) {
            json.raw(NO_VALUE);
            return;
        }
        int start = json.size();
        json.raw(asText);
        if (encoding == Encoding.BASE64 || !json.text(bytes, from, length)) {
            json.truncate(start);
            json.raw(asBase64);
            json.base64(bytes, from, length);
        }
        json.raw('"');
    }

    private void close(int headers) {
        if (headers > 0) {
            json.raw(HEADERS_END);
        }
        json.raw('}');
    }

    private boolean isOneJsonLine(byte[] bytes, int from, int length) {
        if (length <= 0
                || !mayBeJson(bytes[from], bytes[from + length - 1])
                || TextBytes.find(bytes, from, from + length, '\n', '\r') < from + length) {
            return false;
        }
        try {
            JsonScanner.scan(bytes, from, length, JsonScanner::skipValue);
            return true;
        } catch (ProblemException notJson) {
            return false;
        }
    }

    /**
     * Rules out spaces around the value, which would be lost on the way back in. It also spares most plain text the
     * parser, whose objection costs as much as a hundred records.
     */
    private static boolean mayBeJson(byte first, byte last) {
        return switch (first) {
            case '{' -> last == '}';
            case '[' -> last == ']';
            case '"' -> last == '"';
            case 't', 'f' -> last == 'e';
            case 'n' -> last == 'l';
            default -> (first == '-' || Character.isDigit(first)) && Character.isDigit(last);
        };
    }

    private static byte[] timestampField(long timestamp) {
        return ascii(",\"timestamp\":" + timestamp);
    }
}
