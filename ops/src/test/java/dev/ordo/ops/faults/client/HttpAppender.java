package dev.ordo.ops.faults.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.ops.faults.history.Content;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Appends through one broker, whichever leads, and waits long enough to hear what that broker makes of a failure. */
final class HttpAppender extends Appender {
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private final Http http;
    private final String url;

    HttpAppender(Seat seat, Http http, String url, int recordsPerSecond) {
        super(seat, recordsPerSecond);
        this.http = http;
        this.url = url;
    }

    @Override
    void send(List<Log> logs, List<Item> items) throws IOException, InterruptedException {
        String path = logs.size() == 1 ? logs.get(0).path() : logs.get(0).topicPath();
        JsonArray records =
                new JsonArray(items.stream().map(HttpAppender::toJson).toList());
        HttpResponse<byte[]> response;
        try {
            response = http.post(url + path + "/records", JsonObject.of("records", records), PATIENCE);
        } catch (IOException e) {
            items.forEach(item -> item.batch().failed(item.index(), Outcome.UNKNOWN));
            throw e;
        }
        Problem problem = response.statusCode() == 200 ? null : Problem.fromJson(response.body());
        if (problem == null || problem.outcome() == Outcome.PARTIAL) {
            JsonArray results = new JsonObject(Buffer.buffer(response.body())).getJsonArray("results");
            for (int i = 0; i < items.size(); i++) {
                settle(items.get(i), results.getJsonObject(i));
            }
        } else {
            items.forEach(item -> item.batch().failed(item.index(), problem.outcome()));
            throw new ProblemException(problem);
        }
    }

    private static void settle(Item item, JsonObject result) {
        JsonObject error = result.getJsonObject("error");
        if (error == null) {
            item.batch().acknowledged(item.index(), result.getInteger("shard", 0), result.getLong("offset"));
        } else {
            item.batch()
                    .failed(
                            item.index(),
                            Outcome.valueOf(error.getString("outcome").toUpperCase(Locale.ROOT)));
        }
    }

    private static JsonObject toJson(Item item) {
        List<JsonObject> headers = Content.headers(item.id()).stream()
                .map(header -> JsonObject.of("name", header.name(), "value", new String(header.value(), UTF_8)))
                .toList();
        return JsonObject.of("key", item.batch().log().key(), "value", Content.value(item.id()), "headers", headers);
    }
}
