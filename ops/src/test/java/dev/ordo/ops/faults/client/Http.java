package dev.ordo.ops.faults.client;

import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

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

    public CompletableFuture<HttpResponse<byte[]>> start(
            String method, String url, JsonObject body, Duration patience) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body.encode()))
                .timeout(patience)
                .build();
        return client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
    }

    HttpResponse<byte[]> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    }
}
