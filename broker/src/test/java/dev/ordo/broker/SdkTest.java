package dev.ordo.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ordo.client.AppendOptions;
import dev.ordo.client.Condition;
import dev.ordo.client.ConditionFailed;
import dev.ordo.client.Entry;
import dev.ordo.client.Event;
import dev.ordo.client.Fence;
import dev.ordo.client.Fenced;
import dev.ordo.client.From;
import dev.ordo.client.InvalidRequest;
import dev.ordo.client.KeyReused;
import dev.ordo.client.OffsetBeyondTail;
import dev.ordo.client.OffsetTrimmed;
import dev.ordo.client.Ordo;
import dev.ordo.client.Producer;
import dev.ordo.client.ProducerOptions;
import dev.ordo.client.Reader;
import dev.ordo.client.Receipt;
import dev.ordo.client.Receipts;
import dev.ordo.client.Setting;
import dev.ordo.client.Tail;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicRecreated;
import dev.ordo.client.TopicSpec;
import dev.ordo.protocol.Compression;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Retention;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The SDK against real brokers, and beside the HTTP interface. */
@Timeout(120)
class SdkTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static TestCluster cluster;
    private static Ordo ordo;

    @BeforeAll
    static void start(@TempDir Path data) {
        cluster = new TestCluster(data, 3);
        ordo = cluster.connect();
    }

    @AfterAll
    static void stop() {
        ordo.close();
        cluster.close();
    }

    @Test
    void aKeyIsRecognisedAcrossTheSdkAndHttpWhateverTheCompression() throws IOException, InterruptedException {
        Topic topic = ordo.createTopic("keys", TopicSpec.sharded(3));
        String text = "text ".repeat(200);
        List<Event> events = List.of(
                Event.of("c", text), Event.of("keyless").withHeader("h", "1"), Event.of("a", "2"), Event.of("b", "3"));
        String body = """
                {"records": [{"key": "c", "value": "%s"}, {"value": "keyless", "headers": [{"name": "h", "value": "1"}]},
                             {"key": "a", "value": "2"}, {"key": "b", "value": "3"}]}""".formatted(text);

        Receipts first = topic.append(events, keyed("sdk-first").withCompression(Compression.ZSTD));
        JsonNode repeat = post("keys", "sdk-first", body);
        JsonNode original = post("keys", "http-first", body);
        Receipts second = topic.append(events, keyed("http-first").withCompression(Compression.LZ4));

        assertThat(List.of(first.duplicate(), original.get("duplicate").asBoolean()))
                .containsOnly(false);
        assertThat(List.of(second.duplicate(), repeat.get("duplicate").asBoolean()))
                .containsOnly(true);
        assertThat(places(repeat)).isEqualTo(places(first));
        assertThat(places(original)).isEqualTo(places(second));
        assertThatThrownBy(() -> topic.append(events.subList(0, 2), keyed("http-first")))
                .isInstanceOf(KeyReused.class);
        assertThat(values(topic, From.earliest())).hasSize(8);
    }

    @ParameterizedTest
    @EnumSource(names = {"LZ4", "ZSTD"})
    void compressedAndPlainBatchesKeepTheirOrderForEveryReader(Compression compression) throws IOException {
        Topic topic = ordo.createTopic("packed-" + compression, TopicSpec.global());
        Random random = new Random(1);
        // Runs that fill several batches, of which every other one cannot be compressed.
        List<byte[]> sent = IntStream.range(0, 60)
                .mapToObj(i -> {
                    byte[] value =
                            (i + " ").repeat(100_000).substring(0, 100_000).getBytes(UTF_8);
                    if (i / 10 % 2 == 1) {
                        random.nextBytes(value);
                    }
                    return value;
                })
                .toList();

        try (Producer producer = topic.producer(ProducerOptions.defaults().withCompression(compression))) {
            sent.forEach(value -> producer.send(Event.of(value)));
        }

        try (Reader reader = topic.read(From.earliest())) {
            assertThat(reader.untilTail()).map(Entry::value).containsExactlyElementsOf(sent);
        }
        JsonNode page = get("/v1/topics/%s/records?from=7&limit=5&encoding=base64".formatted(topic.name()));
        assertThat(page.findValuesAsText("value_base64"))
                .map(Base64.getDecoder()::decode)
                .containsExactlyElementsOf(sent.subList(7, 12));
    }

    @Test
    void aCursorGoesFromTheSdkToHttpAndBack() throws IOException {
        Topic topic = ordo.createTopic("cursors", TopicSpec.sharded(3));
        topic.append(List.of(Event.of("a", "1"), Event.of("b", "2"), Event.of("c", "3")));
        String cursor;
        try (Reader reader = topic.read(From.earliest())) {
            assertThat(reader.untilTail()).hasSize(3);
            cursor = reader.cursor();
        }

        topic.append(List.of(Event.of("a", "4")));
        JsonNode page = get("/v1/topics/cursors/records?cursor=" + cursor);
        topic.append(List.of(Event.of("b", "5")));

        assertThat(page.findValuesAsText("value")).containsExactly("4");
        assertThat(values(topic, From.cursor(page.get("cursor").asText()))).containsExactly("5");
    }

    @Test
    void everyStartRespectsATrimInsideABatch() {
        Topic topic = ordo.createTopic("trimmed", TopicSpec.global());
        topic.append(Stream.of("a", "b", "c", "d").map(Event::of).toList());

        assertThat(topic.trim(2)).isEqualTo(new Tail(2, 4, 0));

        assertThat(List.of(From.earliest(), From.last(3), From.since(Instant.EPOCH), From.offset(2)))
                .allSatisfy(from -> assertThat(values(topic, from)).containsExactly("c", "d"));
        assertThat(catchThrowableOfType(OffsetTrimmed.class, () -> topic.read(From.offset(1)))
                        .startOffset())
                .isEqualTo(2);
        assertThat(topic.trim(1).startOffset()).isEqualTo(2);
        assertThat(catchThrowableOfType(OffsetBeyondTail.class, () -> topic.trim(5))
                        .outcome())
                .isEqualTo(Outcome.NOT_WRITTEN);
    }

    @Test
    void aFenceShutsOutEveryOtherWriterUntilItIsLifted() {
        Topic topic = ordo.createTopic("fenced", TopicSpec.global());
        List<Event> one = List.of(Event.of("x"));
        topic.append(one);

        assertThat(topic.fence(Condition.epoch(0))).isEqualTo(new Fence(1, 1));
        assertThatThrownBy(() -> topic.fence(Condition.epoch(0))).isInstanceOf(Fenced.class);
        assertThat(catchThrowableOfType(Fenced.class, () -> topic.append(one)).epoch())
                .isEqualTo(1);
        topic.append(one, Condition.epoch(1).and(Condition.nextOffset(1)).and(Condition.topicId(topic.id())));
        assertThat(topic.liftFence(Condition.epoch(1))).isEqualTo(new Fence(0, 2));
        assertThatThrownBy(() -> topic.append(one, Condition.epoch(1))).isInstanceOf(Fenced.class);
        topic.append(one);

        assertThat(topic.fence().epoch()).isGreaterThan(1);
        assertThat(topic.tail().nextOffset()).isEqualTo(3);
    }

    @Test
    void settingsChangeOnlyOnTheTopicThatWasOpened() {
        Duration day = Duration.ofDays(1);
        Topic topic =
                ordo.createTopic("altered", TopicSpec.global().withMaxAge(day).withMaxBytes(1L << 40));

        assertThat(topic.alter(TopicSpec.defaults().withIdempotencyWindow(day), Setting.MAX_AGE))
                .returns(new Retention(null, 1L << 40), now -> now.retention())
                .returns(day, now -> now.idempotencyWindow());
        assertThat(topic.alter(TopicSpec.defaults(), Setting.values()).retention())
                .isEqualTo(Retention.NONE);
        assertThatThrownBy(() -> topic.alter(TopicSpec.sharded(2))).isInstanceOf(InvalidRequest.class);

        ordo.deleteTopic("altered");
        Topic newer = ordo.createTopic("altered", TopicSpec.global());
        assertThatThrownBy(() -> topic.alter(TopicSpec.defaults().withMaxAge(day)))
                .isInstanceOf(TopicRecreated.class);
        assertThat(newer.describe().retention()).isEqualTo(Retention.NONE);
    }

    @Test
    void rivalsForEachOffsetAreToldTheTruthThroughALeaderChange() {
        Topic topic = ordo.createTopic("rivals", TopicSpec.global());
        AtomicBoolean over = new AtomicBoolean();
        List<CompletableFuture<List<String>>> rivals = IntStream.range(0, 3)
                .mapToObj(rival -> CompletableFuture.supplyAsync(
                        () -> compete(topic, rival, over), task -> new Thread(task).start()))
                .toList();

        awaitMoreRecords(topic);
        int leader = Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(() -> topic.describe().placement().get(0).leader(), id -> id != null);
        cluster.stop(leader);
        awaitMoreRecords(topic);
        over.set(true);
        List<String> wins =
                rivals.stream().flatMap(rival -> rival.join().stream()).toList();
        cluster.start(leader);
        cluster.awaitReady();

        List<String> log = values(topic, From.earliest());
        assertThat(log).containsExactlyInAnyOrderElementsOf(wins);
        assertThat(log)
                .map(value -> Long.parseLong(value.substring(0, value.indexOf(' '))))
                .containsExactlyElementsOf(
                        LongStream.range(0, log.size()).boxed().toList());
    }

    private static List<String> compete(Topic topic, int rival, AtomicBoolean over) {
        List<String> wins = new ArrayList<>();
        for (long next = 0; !over.get(); ) {
            String value = next + " by " + rival;
            try {
                next = topic.append(List.of(Event.of(value)), Condition.nextOffset(next))
                        .nextOffset();
                wins.add(value);
            } catch (ConditionFailed lost) {
                next = lost.nextOffset();
            }
        }
        return wins;
    }

    private static void awaitMoreRecords(Topic topic) {
        long goal = topic.tail().nextOffset() + 20;
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(() -> topic.tail().nextOffset() >= goal);
    }

    private static AppendOptions keyed(String key) {
        return AppendOptions.defaults().withIdempotencyKey(key);
    }

    private static List<String> values(Topic topic, From from) {
        List<String> values = new ArrayList<>();
        try (Reader reader = topic.read(from)) {
            reader.untilTail().forEach(entry -> values.add(entry.valueAsString()));
        }
        return values;
    }

    private static List<String> places(List<Receipt> receipts) {
        return receipts.stream().map(at -> at.shard() + "/" + at.offset()).toList();
    }

    private static List<String> places(JsonNode answer) {
        return answer.get("results")
                .valueStream()
                .map(at -> at.get("shard") + "/" + at.get("offset"))
                .toList();
    }

    private static JsonNode get(String path) throws IOException {
        return JSON.readTree(cluster.get(1, path).body());
    }

    private static JsonNode post(String topic, String key, String body) throws IOException, InterruptedException {
        String url = ordo.clusterStatus().brokers().get(0).url();
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + "/v1/topics/" + topic + "/records"))
                .version(HttpClient.Version.HTTP_1_1)
                .headers("Content-Type", "application/json", "Idempotency-Key", key)
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        return JSON.readTree(HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body());
    }
}
