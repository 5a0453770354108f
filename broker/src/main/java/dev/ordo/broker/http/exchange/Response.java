package dev.ordo.broker.http.exchange;

import dev.ordo.protocol.Json;
import dev.ordo.protocol.Problem;
import io.vertx.core.buffer.Buffer;
import org.jspecify.annotations.Nullable;

/** An answer, whole. Each body ends in a newline, so that a shell's prompt starts on a line of its own. */
public record Response(int status, @Nullable String contentType, Buffer body) {
    public static final String JSON = "application/json";

    /** Stands for the handshake that turned the connection into a stream; there is nothing left to send. */
    public static final int SWITCHED_PROTOCOLS = 101;

    public static Response json(int status, Object value) {
        return new Response(status, JSON, line(Json.write(value)));
    }

    public static Response empty(int status) {
        return new Response(status, null, Buffer.buffer());
    }

    static Response problem(Problem problem) {
        return new Response(problem.code().status(), "application/problem+json", line(problem.toJson()));
    }

    private static Buffer line(byte[] json) {
        return Buffer.buffer(json.length + 1).appendBytes(json).appendByte((byte) '\n');
    }
}
