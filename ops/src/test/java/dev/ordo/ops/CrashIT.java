package dev.ordo.ops;

import static dev.ordo.ops.Launched.PATIENCE;
import static dev.ordo.ops.Launched.ordo;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ordo.client.Ordo;
import dev.ordo.client.Topic;
import dev.ordo.ops.process.LocalCluster;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.protocol.Partitioner;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The main job, in small: real text goes through three broker processes that get killed, and comes out unchanged. */
class CrashIT {
    private static final int SHARDS = 12;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ExecutorService feeders = Executors.newCachedThreadPool();

    @TempDir
    Path home;

    @AfterEach
    void stopFeeders() {
        feeders.shutdownNow();
    }

    @Test
    void everyRecordSurvivesTheDeathOfItsLeaderAndThenOfAllBrokers() throws Exception {
        Layout layout = Layout.onFreePorts(home, 3);
        try (LocalCluster cluster = new LocalCluster(layout, List.of(Launched.QUICK_JVM), CrashIT::log)) {
            cluster.start();
            String urls = "--url=" + layout.urls();
            ordo(home, "topic", "create", "text", urls).succeeds();
            ordo(home, "topic", "create", "keyed", "--shards=" + SHARDS, urls).succeeds();

            List<String> sources = sourceLines();
            List<String> text;
            List<String> keyed;
            try (Ordo client = Ordo.connect(layout.urls());
                    Launched toText = ordo(home, "produce", "text", urls);
                    Launched toKeyed = ordo(home, "produce", "keyed", "--key-field=account", urls)) {
                Topic topic = client.topic("text");
                Topic aShard = client.topic("keyed").shard(0);

                // Neither starts its flood before both are up, or the quicker would write for as long as the other
                // took.
                List<String> json = asJson(sources);
                toText.input().write(bytes(sources));
                toKeyed.input().write(bytes(json));
                awaitRecords(topic, 1);
                awaitRecords(aShard, 1);

                AtomicBoolean killed = new AtomicBoolean();
                Future<List<String>> fedText = feeders.submit(() -> feedMore(toText, sources, killed));
                Future<List<String>> fedKeyed = feeders.submit(() -> feedMore(toKeyed, json, killed));
                awaitRecords(topic, 3L * sources.size());
                cluster.broker(leaderOf(topic)).kill();
                killed.set(true);

                text = fedText.get();
                keyed = fedKeyed.get();
                assertThat(toText.succeeds().err()).isEqualTo("Wrote %d records to text.\n", text.size());
                assertThat(toKeyed.succeeds().err()).isEqualTo("Wrote %d records to keyed.\n", keyed.size());
            }

            cluster.start();
            cluster.killAll();
            cluster.start();

            for (int id : layout.ids()) {
                assertServes(layout.url(id), text, keyed);
            }
        }
    }

    private static void log(String line) {
        System.err.println(line);
    }

    private static int leaderOf(Topic topic) {
        return await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .until(() -> topic.describe().placement().get(0).leader(), id -> id != null);
    }

    private static void awaitRecords(Topic log, long count) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(5))
                .until(() -> log.tail().nextOffset() >= count);
    }

    /** Repeats the lines until the kill, so that some are in flight then, and once after. Returns all rounds. */
    private static List<String> feedMore(Launched producer, List<String> lines, AtomicBoolean killed)
            throws IOException {
        byte[] round = bytes(lines);
        List<String> fed = new ArrayList<>(lines);
        boolean isLast;
        do {
            isLast = killed.get();
            producer.input().write(round);
            fed.addAll(lines);
        } while (!isLast);
        return fed;
    }

    private void assertServes(String url, List<String> text, List<String> keyed) throws Exception {
        Map<Integer, List<String>> byShard = keyed.stream().collect(groupingBy(CrashIT::shardOf));

        assertThat(ordo(home, "consume", "text", "--url", url).succeeds().outBytes())
                .isEqualTo(bytes(text));
        assertSame(valuesByShard(pages(url, "text")), Map.of(0, text));

        String printed = ordo(home, "consume", "keyed", "--json", "--url", url)
                .succeeds()
                .out();
        assertSame(
                valuesByShard(JSON.readerFor(JsonNode.class)
                        .<JsonNode>readValues(printed)
                        .readAll()),
                byShard);
        assertSame(valuesByShard(pages(url, "keyed")), byShard);
    }

    private List<JsonNode> pages(String url, String topic) throws Exception {
        List<JsonNode> records = new ArrayList<>();
        String position = "from=earliest";
        while (true) {
            URI uri = URI.create("%s/v1/topics/%s/records?limit=10000&%s".formatted(url, topic, position));
            HttpResponse<String> response = http.send(
                    HttpRequest.newBuilder(uri).timeout(PATIENCE).build(), HttpResponse.BodyHandlers.ofString());
            assertThat(response.statusCode()).as(response::body).isEqualTo(200);
            JsonNode page = JSON.readTree(response.body());
            page.get("records").forEach(records::add);
            if (page.get("caught_up").asBoolean()) {
                return records;
            }
            position = "cursor=" + page.get("cursor").asText();
        }
    }

    /** Also checks that each shard's offsets count up from 0. */
    private static Map<Integer, List<String>> valuesByShard(List<JsonNode> records) {
        Map<Integer, List<String>> shards = new TreeMap<>();
        for (JsonNode record : records) {
            List<String> values = shards.computeIfAbsent(record.path("shard").asInt(0), shard -> new ArrayList<>());
            assertThat(record.get("offset").asLong()).isEqualTo(values.size());
            values.add(record.get("value").asText());
        }
        return shards;
    }

    /** Names the first difference; a plain comparison would print every record. */
    private static void assertSame(Map<Integer, List<String>> read, Map<Integer, List<String>> sent) {
        assertThat(read.keySet()).isEqualTo(sent.keySet());
        sent.forEach((shard, values) -> {
            assertThat(Arrays.mismatch(read.get(shard).toArray(), values.toArray()))
                    .as("the first wrong offset of shard %d", shard)
                    .isEqualTo(-1);
        });
    }

    private static List<String> sourceLines() throws IOException {
        List<String> lines = new ArrayList<>(List.of("Zürich, 東京 and 🧾 come first"));
        try (Stream<Path> files = Files.walk(Path.of("src"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".java"))
                    .sorted()
                    .toList()) {
                lines.addAll(Files.readAllLines(file));
            }
        }
        return lines;
    }

    private static List<String> asJson(List<String> lines) {
        return IntStream.range(0, lines.size())
                .mapToObj(i -> JSON.createObjectNode()
                        .put("account", "a" + i % 500)
                        .put("text", lines.get(i))
                        .toString())
                .toList();
    }

    private static int shardOf(String json) {
        String account = json.split("\"", 5)[3];
        return Partitioner.shard(account.getBytes(UTF_8), SHARDS);
    }

    private static byte[] bytes(List<String> lines) {
        return lines.stream().collect(joining("\n", "", "\n")).getBytes(UTF_8);
    }
}
