package dev.ordo.broker.recordjson;

import static dev.ordo.protocol.ProblemException.invalid;

import com.fasterxml.jackson.core.JsonToken;
import dev.ordo.protocol.Header;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a record written as a JSON object, such as {@code {"key": "a", "value_json": {"n": 1}}}. */
public final class RecordReader {
    /** For new records, in which a field that cannot be honoured must not pass unnoticed. */
    public static final RecordReader STRICT = new RecordReader(false);

    /** For records that a read printed: ignores {@code offset}, {@code timestamp} and {@code shard}. */
    public static final RecordReader IGNORING_POSITION = new RecordReader(true);

    private final boolean ignoresPosition;

    private RecordReader(boolean ignoresPosition) {
        this.ignoresPosition = ignoresPosition;
    }

    /** Reads a range that holds one record, such as a line. The fields may point into that range. */
    public void read(byte[] text, int from, int length, RecordFields into) {
        JsonScanner.scan(text, from, length, json -> read(json, into));
    }

    /** Reads the record that starts at the scanner's token. */
    public void read(JsonScanner json, RecordFields into) throws IOException {
        if (json.token() != JsonToken.START_OBJECT) {
            throw invalid("a record must be an object, such as {\"value\": \"text\"}");
        }
        into.clear();
        String keyField = null;
        String valueField = null;
        String headersField = null;
        for (String field = json.nextField(); field != null; field = json.nextField()) {
            switch (field) {
                case "key", "key_base64" -> {
                    keyField = once(keyField, field);
                    readBytes(json, field, into.key());
                }
                case "value", "value_base64" -> {
                    valueField = once(valueField, field);
                    if (json.token() != JsonToken.VALUE_STRING && json.token() != JsonToken.VALUE_NULL) {
                        throw invalid("'" + field + "' must be a string or null; to store JSON, use 'value_json'");
                    }
                    readBytes(json, field, into.value());
                }
                case "value_json" -> {
                    valueField = once(valueField, field);
                    json.source(into.value());
                }
                case "headers" -> {
                    headersField = once(headersField, field);
                    readHeaders(json, into.headers());
                }
                case "offset", "timestamp", "shard" -> {
                    if (!ignoresPosition) {
                        throw invalid("the broker chooses a record's '" + field + "'; leave the field out");
                    }
                    json.skipValue();
                }
                default ->
                    throw invalid("unknown field '" + field + "'; a record takes key or key_base64; value,"
                            + " value_base64 or value_json; and headers");
            }
        }
        if (valueField == null) {
            throw invalid("the record needs value, value_base64 or value_json; for no value, write \"value\": null");
        }
    }

    private static void readHeaders(JsonScanner json, List<Header> into) throws IOException {
        if (json.token() == JsonToken.VALUE_NULL) {
            return;
        }
        expectInHeaders(json.token() == JsonToken.START_ARRAY);
        while (json.nextElement()) {
            expectInHeaders(json.token() == JsonToken.START_OBJECT);
            into.add(readHeader(json));
        }
    }

    private static Header readHeader(JsonScanner json) throws IOException {
        Slice name = new Slice();
        Slice value = new Slice();
        String nameField = null;
        String valueField = null;
        for (String field = json.nextField(); field != null; field = json.nextField()) {
            switch (field) {
                case "name" -> {
                    nameField = once(nameField, field);
                    expectInHeaders(json.token() == JsonToken.VALUE_STRING);
                    readBytes(json, field, name);
                }
                case "value", "value_base64" -> {
                    valueField = once(valueField, field);
                    readBytes(json, field, value);
                }
                default ->
                    throw invalid("unknown field '" + field + "'; a header takes name, and value or value_base64");
            }
        }
        expectInHeaders(nameField != null && valueField != null);
        byte[] text = Objects.requireNonNull(name.array());
        return new Header(new String(text, name.offset(), name.length(), StandardCharsets.UTF_8), value.toArray());
    }

    private static void expectInHeaders(boolean holds) {
        if (!holds) {
            throw invalid("'headers' must be a list such as [{\"name\": \"trace\", \"value\": \"7f\"}]");
        }
    }

    private static void readBytes(JsonScanner json, String field, Slice into) throws IOException {
        if (json.token() == JsonToken.VALUE_NULL) {
            return;
        }
        if (json.token() != JsonToken.VALUE_STRING) {
            throw invalid("'" + field + "' must be a string or null");
        }
        if (!json.utf8(into)) {
            throw invalid("'" + field + "' holds a lone surrogate, which has no UTF-8; send such bytes as base64");
        }
        if (field.endsWith("_base64")) {
            try {
                ByteBuffer bytes = Base64.getDecoder()
                        .decode(ByteBuffer.wrap(Objects.requireNonNull(into.array()), into.offset(), into.length()));
                into.set(bytes.array(), bytes.arrayOffset(), bytes.remaining());
            } catch (IllegalArgumentException e) {
                throw invalid("'" + field + "' is not base64; use the standard alphabet with no line breaks,"
                        + " as base64 -w0 writes it");
            }
        }
    }

    private static String once(@Nullable String earlier, String field) {
        if (earlier == null) {
            return field;
        }
        throw invalid(
                earlier.equals(field)
                        ? "the field '" + field + "' is repeated; give it once"
                        : "both '" + earlier + "' and '" + field + "' are given; give one of them");
    }
}
