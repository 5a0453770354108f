package dev.ordo.broker.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.zip.GZIPOutputStream;

/**
 * One connection that sends exactly the bytes that it is given, which an HTTP client would correct or refuse. Every
 * answer to a {@link #head} is held against the OpenAPI document.
 */
public final class Wire implements AutoCloseable {
    public record Answer(int status, Map<String, String> headers, String body) {
        public JsonNode json() {
            try {
                return new ObjectMapper().readTree(body);
            } catch (IOException e) {
                throw new UncheckedIOException(body, e);
            }
        }

        public String text(String field) {
            return json().path(field).asText();
        }

        public List<String> values() {
            assertThat(status).as(body).isEqualTo(200);
            return json().get("records").findValuesAsText("value");
        }

        public Answer isProblem(int expectedStatus, String code, String... inDetail) {
            assertThat(status).as(body).isEqualTo(expectedStatus);
            assertThat(headers).containsEntry("content-type", "application/problem+json");
            assertThat(body).endsWith("}\n");
            assertThat(text("code")).isEqualTo(code);
            for (String words : inDetail) {
                assertThat(text("detail")).contains(words);
            }
            return this;
        }

        public void hasOutcome(String outcome) {
            assertThat(text("outcome")).as(body).isEqualTo(outcome);
        }
    }

    private final Socket socket = new Socket();
    private final DataInputStream in;
    private final Queue<String> unanswered = new ArrayDeque<>();

    public Wire(int port) throws IOException {
        socket.setReceiveBufferSize(64 << 10);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        socket.setSoTimeout(30_000);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    public static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(text.getBytes(UTF_8));
        }
        return packed.toByteArray();
    }

    /** Sends a whole request, and takes its answer. */
    public Answer upload(String methodAndPath, String type, byte[] body, String... headers) throws IOException {
        List<String> all = new ArrayList<>(List.of("Content-Type: " + type, "Content-Length: " + body.length));
        all.addAll(List.of(headers));
        Answer answer =
                head(methodAndPath, all.toArray(String[]::new)).send(body).answer();
        if (answer.status() < 300 && type.equals("application/json") && headers.length == 0) {
            ApiContract.checkAcceptedBody(methodAndPath, new String(body, UTF_8));
        }
        return answer;
    }

    public Wire head(String methodAndPath, String... headers) throws IOException {
        List<String> lines = new ArrayList<>(List.of(headers));
        if (lines.stream().noneMatch(line -> line.startsWith("Host:"))) {
            lines.add("Host: localhost:" + socket.getPort());
        }
        unanswered.add(methodAndPath);
        return send(methodAndPath + " HTTP/1.1\r\n" + String.join("\r\n", lines) + "\r\n\r\n");
    }

    public Wire send(String text) throws IOException {
        return send(text.getBytes(UTF_8));
    }

    public Wire send(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
        return this;
    }

    public Answer answer() throws IOException {
        int status = Integer.parseInt(line().substring(9, 12));
        Map<String, String> headers = new HashMap<>();
        for (String line = line(); !line.isEmpty(); line = line()) {
            String[] header = line.split(": ", 2);
            headers.put(header[0].toLowerCase(Locale.ROOT), header[1]);
        }
        byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
        Answer answer = new Answer(status, headers, new String(body, UTF_8));
        if (status != 100 && !unanswered.isEmpty()) {
            ApiContract.checkAnswer(unanswered.remove(), answer);
        }
        return answer;
    }

    public DataInputStream input() {
        return in;
    }

    /** Waits for the next byte, and says whether the broker hung up instead. */
    public boolean endsNext() throws IOException {
        try {
            return in.read() < 0;
        } catch (SocketException reset) {
            return true;
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private String line() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (byte next = in.readByte(); next != '\n'; next = in.readByte()) {
            line.write(next);
        }
        return line.toString(ISO_8859_1).strip();
    }
}
