package dev.ordo.ops.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.ordo.ops.terminal.Failure;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;

/**
 * Records as text in JSON. A key or value keeps its length: it travels as the Base64 of its first three quarters, which
 * hold all that the reader checks.
 */
final class JsonRecords {
    private static final JsonFactory JSON = new JsonFactory();
    private static final byte[] FIRST_KEY = "{\"records\":[{\"key\":\"".getBytes(US_ASCII);
    private static final byte[] NEXT_KEY = "\"},{\"key\":\"".getBytes(US_ASCII);
    private static final byte[] VALUE = "\",\"value\":\"".getBytes(US_ASCII);
    private static final byte[] END = "\"}]}".getBytes(US_ASCII);

    /** The Base64 of a value's sequence number and time. */
    private final byte[] head = new byte[24];

    private final byte[] value;

    JsonRecords(int valueBytes) {
        value = new byte[valueBytes];
    }

    static void add(Buffer request, byte[] key, byte[] value) {
        request.appendBytes(request.length() == 0 ? FIRST_KEY : NEXT_KEY)
                .appendBytes(text(key))
                .appendBytes(VALUE)
                .appendBytes(text(value));
    }

    static Buffer finish(Buffer request) {
        return request.appendBytes(END);
    }

    /** Passes on each record with its shard, or with {@code reader} if it has none, and returns the page's cursor. */
    String readPage(byte[] page, int reader, Service.Sink sink) throws IOException {
        String cursor = "";
        try (JsonParser json = JSON.createParser(page)) {
            json.nextToken();
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                json.nextToken();
                if (field.equals("records")) {
                    while (json.nextToken() == JsonToken.START_OBJECT) {
                        sink.accept(readRecord(json, reader), value);
                    }
                } else if (field.equals("cursor")) {
                    cursor = json.getText();
                }
            }
        }
        return cursor;
    }

    private int readRecord(JsonParser json, int reader) throws IOException {
        int stream = reader;
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            json.nextToken();
            if (field.equals("shard")) {
                stream = json.getIntValue();
            } else if (field.equals("value")) {
                readValue(json);
            }
        }
        return stream;
    }

    private void readValue(JsonParser json) throws IOException {
        if (json.getTextLength() != value.length) {
            throw new Failure(
                    "a value of %d characters was read, which was never sent".formatted(json.getTextLength()));
        }
        char[] text = json.getTextCharacters();
        int start = json.getTextOffset();
        for (int i = 0; i < head.length; i++) {
            head[i] = (byte) text[start + i];
        }
        Base64.getDecoder().decode(head, value);
    }

    private static byte[] text(byte[] bytes) {
        return Base64.getEncoder().encode(Arrays.copyOf(bytes, bytes.length / 4 * 3));
    }
}
