package dev.ordo.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class RetentionTest {
    private static final String KILOBYTES_100 = ("x".repeat(9_999) + "\n").repeat(10);

    private static TestCluster cluster;

    @BeforeAll
    static void start(@TempDir Path data) {
        cluster = new TestCluster(data, 3);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aTrimInTheMiddleOfABatchIsExactForEveryKindOfRead() {
        String log = create("exact", "{}");
        ok(1, "POST", log + "/records", "a\nb\nc\nd\n");
        ok(2, "POST", log + "/trim", "{\"before\": 2}");

        for (String start : new String[] {"from=earliest", "from=2", "since=0", "last=100"}) {
            JsonArray records = ok(3, "GET", log + "/records?" + start, "").getJsonArray("records");
            assertThat(records.stream().map(record -> ((JsonObject) record).getString("value")))
                    .as(start)
                    .containsExactly("c", "d");
        }
        HttpResponse<String> refusal = cluster.get(3, log + "/records?from=1");
        assertThat(refusal.statusCode()).isEqualTo(410);
        assertThat(refusal.body()).contains("offset_trimmed", "\"start_offset\":2");
    }

    @Test
    void anIdleLogExpiresFromEveryDiskOnceRetentionIsSetAndThenGoesOnWhereItEnded() {
        String log = create("aging", "{}");
        String id = ok(1, "GET", log, "").getString("id");
        append(log, 15);
        ok(1, "PATCH", log, "{\"retention\": {\"max_age\": \"1ms\"}}");

        until(() -> startOffset(log) == 150);
        IntStream.rangeClosed(1, 3).forEach(broker -> until(() -> segmentCount(broker, id) == 0));
        ok(1, "PATCH", log, "{\"retention\": null}");
        assertThat(ok(1, "POST", log + "/records", "next").encode()).contains("\"offset\":150");
    }

    @Test
    void aLeaderThatMissedTheLiftingOfALimitDoesNotTrimByIt() {
        String settings = "{\"shards\": 3, \"replicas\": 1, \"retention\": {\"max_bytes\": 250000}}";
        String lifted = create("lifted", settings);
        String liftedLog = shardOnBrokerOne(lifted);
        String limitedLog = shardOnBrokerOne(create("limited", settings));
        cluster.stop(1);
        until(() -> cluster.send(2, "PATCH", lifted, "{\"retention\": null}").statusCode() == 200);
        cluster.stop(2);
        cluster.stop(3);

        cluster.start(1);
        until(() -> cluster.get(1, liftedLog + "/tail").statusCode() == 200);
        append(liftedLog, 10);
        append(limitedLog, 10);
        await().during(Duration.ofMillis(1_500))
                .atMost(Duration.ofSeconds(30))
                .until(() -> startOffset(liftedLog) + startOffset(limitedLog) == 0);
        cluster.start(2);
        cluster.start(3);
        cluster.awaitReady();

        until(() -> startOffset(limitedLog) == 70);
        assertThat(startOffset(liftedLog)).isZero();
        until(() -> cluster.get(1, "/metrics").body().contains("ordo_retention_trims_total{limit=\"max_bytes\"} 1"));
    }

    private static String create(String name, String settings) {
        ok(1, "PUT", "/v1/topics/" + name, settings);
        return "/v1/topics/" + name;
    }

    private static String shardOnBrokerOne(String topic) {
        return ok(1, "GET", topic, "").getJsonArray("placement").stream()
                .map(JsonObject.class::cast)
                .filter(shard -> shard.getJsonArray("replicas").getInteger(0) == 1)
                .map(shard -> topic + "/shards/" + shard.getInteger("shard"))
                .findFirst()
                .orElseThrow();
    }

    private static void append(String log, int requests) {
        for (int i = 0; i < requests; i++) {
            ok(1, "POST", log + "/records", KILOBYTES_100);
        }
    }

    private static long startOffset(String log) {
        return ok(1, "GET", log + "/tail", "").getLong("start_offset");
    }

    private static int segmentCount(int broker, String topicId) throws IOException {
        try (Stream<Path> replicas = Files.list(cluster.directory(broker).resolve("replicas"))) {
            Path replica = replicas.filter(path -> path.toString().contains(topicId))
                    .findFirst()
                    .orElseThrow();
            String[] segments = replica.resolve("segments").toFile().list();
            return segments == null ? -1 : segments.length;
        }
    }

    private static JsonObject ok(int broker, String method, String path, String body) {
        HttpResponse<String> response = cluster.send(broker, method, path, body);
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 201);
        return new JsonObject(response.body());
    }

    private static void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(30)).until(condition);
    }
}
