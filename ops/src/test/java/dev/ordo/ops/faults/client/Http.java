package dev.ordo.ops.faults.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.protocol.Header;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;

/** Plain requests, as curl would make them. A POST is never sent twice. */
public final class Http {
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .executor(Runnable::run)
            .build();

    /** Throws a {@link ProblemException} for an answer that is an error. */
    public JsonObject get(String url, Duration patience) throws IOException, InterruptedException {
        return new JsonObject(Buffer.buffer(getBytes(url, patience)));
    }

    public byte[] getBytes(String url, Duration patience) throws IOException, InterruptedException {
        HttpResponse<byte[]> response =
                send(HttpRequest.newBuilder(URI.create(url)).timeout(patience));
        if (response.statusCode() != 200) {
            throw new ProblemException(Problem.fromJson(response.body()));
        }
        return response.body();
    }

    HttpResponse<byte[]> post(String url, JsonObject body, Duration patience) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(URI.create(url))
                .timeout(patience)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body.encode())));
    }

    private HttpResponse<byte[]> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    }

    /** Gets a page into the history, and returns its cursor. */
    String read(String url, Duration patience, Positions positions, long start)
            throws IOException, InterruptedException {
        JsonObject page = get(url, patience);
        for (JsonObject record : objects(page.getJsonArray("records"))) {
            List<Header> headers = objects(record.getJsonArray("headers", JsonArray.of())).stream()
                    .map(header -> new Header(
                            header.getString("name"),
                            header.getString("value", "").getBytes(UTF_8)))
                    .toList();
            positions.add(
                    record.getInteger("shard", 0),
                    record.getLong("offset"),
                    record.getLong("timestamp"),
                    record.getString("key"),
                    record.getString("value"),
                    headers);
        }
        positions.endPage(start, page.getBoolean("caught_up"));
        return page.getString("cursor");
    }

    static List<JsonObject> objects(JsonArray array) {
        return array.stream().map(JsonObject.class::cast).toList();
    }
}
