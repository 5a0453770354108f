package dev.ordo.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ordo.broker.process.FreePorts;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** A Prometheus server on loopback, with the {@code prometheus.yml} of a directory. */
final class Prometheus implements AutoCloseable {
    private final HttpClient http = HttpClient.newHttpClient();
    private final String address = FreePorts.HOST + ":" + FreePorts.first(1);
    private final Launched process;

    Prometheus(Path home) throws IOException {
        process = new Launched(
                home,
                List.of(
                        "prometheus",
                        "--config.file=prometheus.yml",
                        "--storage.tsdb.path=series",
                        "--web.listen-address=" + address));
        await().atMost(Launched.PATIENCE)
                .until(() -> !process.handle().isAlive() || process.err().contains("Server is ready"));
        assertThat(process.handle().isAlive()).as(process::err).isTrue();
    }

    /** The labels of each series that the query gives now. */
    List<JsonObject> query(String expression) throws IOException, InterruptedException {
        return objects(get("query?query=" + URLEncoder.encode(expression, UTF_8))
                        .getJsonArray("result"))
                .stream()
                .map(series -> series.getJsonObject("metric"))
                .toList();
    }

    List<String> firing() throws IOException, InterruptedException {
        return query("ALERTS{alertstate=\"firing\"}").stream()
                .map(labels -> labels.getString("alertname"))
                .toList();
    }

    List<JsonObject> rules() throws IOException, InterruptedException {
        return objects(get("rules").getJsonArray("groups")).stream()
                .flatMap(group -> objects(group.getJsonArray("rules")).stream())
                .toList();
    }

    static List<JsonObject> objects(JsonArray array) {
        return IntStream.range(0, array.size()).mapToObj(array::getJsonObject).toList();
    }

    @Override
    public void close() {
        process.close();
    }

    private JsonObject get(String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + address + "/api/v1/" + path))
                .build();
        HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(path + ": " + response.body()).isEqualTo(200);
        return new JsonObject(response.body()).getJsonObject("data");
    }
}
