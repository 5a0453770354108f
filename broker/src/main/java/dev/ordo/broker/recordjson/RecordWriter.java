package dev.ordo.broker.recordjson;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.ordo.protocol.Header;
import dev.ordo.protocol.ProblemException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** Writes a record as one JSON object with no line break in it, which {@link RecordReader} turns into the same bytes. */
public final class RecordWriter {
    /** In place of the shard, for the records of a global topic. */
    public static final int NO_SHARD = -1;

    private static final SerializableString SHARD = new SerializedString("shard");
    private static final SerializableString OFFSET = new SerializedString("offset");
    private static final SerializableString TIMESTAMP = new SerializedString("timestamp");
    private static final SerializableString KEY = new SerializedString("key");
    private static final SerializableString KEY_BASE64 = new SerializedString("key_base64");
    private static final SerializableString VALUE = new SerializedString("value");
    private static final SerializableString VALUE_BASE64 = new SerializedString("value_base64");
    private static final SerializableString VALUE_JSON = new SerializedString("value_json");

    private final JsonGenerator json;
    private final Encoding encoding;
    private final Slice scratch = new Slice();

    /** The generator must write to an {@code OutputStream}: one on a {@code Writer} cannot take UTF-8 as it is. */
    public RecordWriter(JsonGenerator json, Encoding encoding) {
        this.json = json;
        this.encoding = encoding;
    }

    public void write(int shard, long offset, long timestamp, RecordFields record) throws IOException {
        json.writeStartObject();
        if (shard != NO_SHARD) {
            json.writeFieldName(SHARD);
            json.writeNumber(shard);
        }
        json.writeFieldName(OFFSET);
        json.writeNumber(offset);
        json.writeFieldName(TIMESTAMP);
        json.writeNumber(timestamp);
        if (record.key().array() != null) {
            writeBytes(KEY, KEY_BASE64, record.key());
        }
        writeValue(record.value());
        if (!record.headers().isEmpty()) {
            json.writeArrayFieldStart("headers");
            for (Header header : record.headers()) {
                json.writeStartObject();
                json.writeStringField("name", header.name());
                scratch.set(header.value());
                writeBytes(VALUE, VALUE_BASE64, scratch);
                json.writeEndObject();
            }
            json.writeEndArray();
        }
        json.writeEndObject();
    }

    private void writeValue(Slice value) throws IOException {
        byte[] bytes = value.array();
        if (encoding == Encoding.JSON && bytes != null && isOneJsonLine(bytes, value.offset(), value.length())) {
            json.writeFieldName(VALUE_JSON);
            json.writeRawValue(new String(bytes, value.offset(), value.length(), StandardCharsets.UTF_8));
        } else {
            writeBytes(VALUE, VALUE_BASE64, value);
        }
    }

    private void writeBytes(SerializableString textName, SerializableString base64Name, Slice slice)
            throws IOException {
        byte[] bytes = slice.array();
        if (bytes == null) {
            json.writeFieldName(textName);
            json.writeNull();
        } else if (encoding != Encoding.BASE64 && TextBytes.isUtf8(bytes, slice.offset(), slice.length())) {
            json.writeFieldName(textName);
            json.writeUTF8String(bytes, slice.offset(), slice.length());
        } else {
            json.writeFieldName(base64Name);
            json.writeBinary(bytes, slice.offset(), slice.length());
        }
    }

    private boolean isOneJsonLine(byte[] bytes, int from, int length) {
        if (TextBytes.find(bytes, from, from + length, '\n', '\r') < from + length) {
            return false;
        }
        try {
            JsonScanner.scan(bytes, from, length, scanner -> scanner.source(scratch));
            // Spaces around the value would be lost on the way back in.
            return scratch.length() == length;
        } catch (ProblemException notJson) {
            return false;
        }
    }
}
