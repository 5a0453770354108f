package dev.ordo.ops.faults.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.client.Fence;
import dev.ordo.client.Tail;
import dev.ordo.ops.faults.history.Content;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Terms;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.GZIPOutputStream;

/** Takes each call to any of its brokers, whichever leads. Some bodies are gzipped. */
final class HttpApi implements Api {
    private final Http http;
    private final List<String> urls;
    private final Duration patience;
    private final SplittableRandom random;

    HttpApi(Http http, List<String> urls, Duration patience, SplittableRandom random) {
        this.http = http;
        this.urls = urls;
        this.patience = patience;
        this.random = random;
    }

    @Override
    public void append(Attempt attempt) throws InterruptedException {
        List<Log> logs = attempt.request.logs();
        Terms terms = attempt.request.terms();
        HttpRequest.Builder request =
                to((logs.size() == 1 ? logs.get(0).path() : logs.get(0).topicPath()) + "/records");
        if (terms.hasKey()) {
            request.header("Idempotency-Key", attempt.request.idempotencyKey());
        }
        JsonObject answer = call(
                "POST",
                request,
                bodyWith(terms)
                        .put(
                                "records",
                                attempt.items.stream().map(HttpApi::toJson).toList()));
        if (answer.containsKey("duplicate")) {
            attempt.told(answer.getBoolean("duplicate"));
        }
        JsonArray results = answer.getJsonArray("results");
        for (int i = 0; i < attempt.items.size(); i++) {
            JsonObject result = results.getJsonObject(i);
            JsonObject error = result.getJsonObject("error");
            if (error == null) {
                attempt.items.get(i).acknowledged(result.getInteger("shard", 0), result.getLong("offset"));
            } else {
                error.put("detail", answer.getString("detail"));
                attempt.items.get(i).failed(Problem.fromJson(error.toBuffer().getBytes()));
            }
        }
    }

    @Override
    public Tail tail(Log log) throws InterruptedException {
        JsonObject tail = get(log.path() + "/tail");
        return new Tail(tail.getLong("start_offset"), tail.getLong("next_offset"), tail.getLong("epoch"));
    }

    @Override
    public Fence fence(Log log, long ifEpoch) throws InterruptedException {
        JsonObject answer = post(log.path() + "/fence", bodyWith(Terms.NONE.ifEpoch(ifEpoch)));
        return new Fence(answer.getLong("epoch"), answer.getLong("next_offset"));
    }

    @Override
    public long lift(Log log, long ifEpoch) throws InterruptedException {
        return call("DELETE", to(log.path() + "/fence"), bodyWith(Terms.NONE.ifEpoch(ifEpoch)))
                .getLong("next_offset");
    }

    @Override
    public long trim(Log log, long before) throws InterruptedException {
        return post(log.path() + "/trim", JsonObject.of("before", before)).getLong("start_offset");
    }

    JsonObject get(String path) throws InterruptedException {
        return call("GET", to(path), null);
    }

    JsonObject post(String path, JsonObject body) throws InterruptedException {
        return call("POST", to(path), body);
    }

    private HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(URI.create(urls.get(random.nextInt(urls.size())) + path))
                .timeout(patience);
    }

    /** Returns a success, or a partial one. */
    private JsonObject call(String method, HttpRequest.Builder request, JsonObject body) throws InterruptedException {
        HttpResponse<byte[]> response;
        try {
            response = http.send(body == null ? request : request.method(method, encode(body, request)));
        } catch (IOException broken) {
            throw new ProblemException(Client.selfMade(broken.toString()).withOutcome(Outcome.UNKNOWN));
        }
        Problem problem = response.statusCode() == 200 ? null : Problem.fromJson(response.body());
        if (problem != null && problem.outcome() != Outcome.PARTIAL) {
            throw new ProblemException(problem);
        }
        return new JsonObject(Buffer.buffer(response.body()));
    }

    private HttpRequest.BodyPublisher encode(JsonObject body, HttpRequest.Builder request) throws IOException {
        boolean gzip = body.containsKey("records") && random.nextInt(4) == 0;
        request.header("Content-Type", "application/json");
        if (gzip) {
            request.header("Content-Encoding", "gzip");
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = gzip ? new GZIPOutputStream(bytes) : bytes) {
            out.write(body.toBuffer().getBytes());
        }
        return HttpRequest.BodyPublishers.ofByteArray(bytes.toByteArray());
    }

    private static JsonObject bodyWith(Terms terms) {
        JsonObject conditions = new JsonObject();
        if (terms.hasNextOffset()) {
            conditions.put("next_offset", terms.nextOffset());
        }
        if (terms.hasEpoch()) {
            conditions.put("epoch", terms.epoch());
        }
        return conditions.isEmpty() ? new JsonObject() : JsonObject.of("if", conditions);
    }

    private static JsonObject toJson(Attempt.Item item) {
        List<JsonObject> headers = Content.headers(item.id()).stream()
                .map(header -> JsonObject.of("name", header.name(), "value", new String(header.value(), UTF_8)))
                .toList();
        return JsonObject.of(
                "key", item.log().key(), "value", Content.value(item.log(), item.id()), "headers", headers);
    }
}
