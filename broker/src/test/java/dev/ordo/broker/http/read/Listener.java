package dev.ordo.broker.http.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ordo.broker.http.ApiContract;
import dev.ordo.broker.http.Wire;
import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A client of one stream. It reads only when asked to, and throws if the body breaks off before its last chunk. */
final class Listener {
    static final String EVENTS = "Accept: text/event-stream";
    static final String LINES = "Accept: application/x-ndjson";

    private static final ObjectMapper JSON = new ObjectMapper();

    /** Its fields by name; a comment's name is empty. */
    record Event(Map<String, String> fields) {
        String id() {
            return fields.get("id");
        }

        JsonNode data() throws IOException {
            return JSON.readTree(fields.get("data"));
        }

        List<String> values() throws IOException {
            return data().get("records").findValuesAsText("value");
        }

        JsonNode isProblem(String code) throws IOException {
            assertThat(fields).containsEntry("event", "problem").doesNotContainKey("id");
            assertThat(data().get("code").asText()).isEqualTo(code);
            return data();
        }
    }

    final Wire.Answer head;
    private final BufferedReader body;

    /** Takes the head of the answer to a request that was sent. */
    Listener(Wire wire) throws IOException {
        head = wire.answer();
        assertThat(head.status()).as(head.body()).isEqualTo(200);
        boolean chunked = head.headers().containsKey("transfer-encoding");
        body = new BufferedReader(
                chunked ? new InputStreamReader(new Chunks(wire.input()), UTF_8) : new StringReader(head.body()));
    }

    /** Null at the proper end. */
    String line() throws IOException {
        return body.readLine();
    }

    JsonNode record() throws IOException {
        JsonNode line = JSON.readTree(line());
        ApiContract.checkSchema("Line", line.toString());
        return line;
    }

    /** Null at the proper end, where a browser too drops the lines that no blank one followed. */
    Event event() throws IOException {
        Map<String, String> fields = new HashMap<>();
        for (String line; (line = line()) != null; ) {
            if (line.isEmpty()) {
                if (fields.containsKey("data")) {
                    ApiContract.checkSchema(fields.containsKey("event") ? "Problem" : "Event", fields.get("data"));
                }
                return new Event(fields);
            }
            String[] field = line.split(": ", 2);
            fields.put(field[0], field[1]);
        }
        return null;
    }

    /** The records of events, until there are so many. */
    List<JsonNode> records(int count) throws IOException {
        List<JsonNode> records = new ArrayList<>();
        while (records.size() < count) {
            event().data().get("records").forEach(records::add);
        }
        return records;
    }

    List<String> values(int count) throws IOException {
        return records(count).stream().map(r -> r.get("value").asText()).toList();
    }

    private static final class Chunks extends InputStream {
        private final DataInputStream in;
        private int left;
        private boolean ended;

        Chunks(DataInputStream in) {
            this.in = in;
        }

        @Override
        public int read() {
            throw new UnsupportedOperationException("a decoder reads arrays");
        }

        @Override
        public int read(byte[] into, int from, int length) throws IOException {
            if (left == 0 && !ended) {
                StringBuilder size = new StringBuilder();
                for (byte next = in.readByte(); next != '\n'; next = in.readByte()) {
                    size.append((char) next);
                }
                left = Integer.parseInt(size.toString().strip(), 16);
                ended = left == 0;
            } else if (ended) {
                return -1;
            }
            int count = ended ? -1 : in.read(into, from, Math.min(length, left));
            if (count < 0 && !ended) {
                throw new EOFException("the chunk breaks off");
            }
            if (ended || (left -= count) == 0) {
                in.readShort();
            }
            return count;
        }
    }
}
