package dev.ordo.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ordo.client.AppendOptions;
import dev.ordo.client.Condition;
import dev.ordo.client.Consumer;
import dev.ordo.client.Entry;
import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.InvalidRequest;
import dev.ordo.client.OffsetTrimmed;
import dev.ordo.client.Ordo;
import dev.ordo.client.Page;
import dev.ordo.client.Producer;
import dev.ordo.client.Reader;
import dev.ordo.client.Receipt;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Global topics of several shards, on real brokers. */
@Timeout(120)
class GlobalOrderTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int SHARDS = 3;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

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
    void everyBrokerServesOneOrderThatMatchesTheReceiptsThoughTheSequencerStopsMidway() throws IOException {
        Topic topic = ordo.createTopic("one-order", TopicSpec.global(SHARDS));
        List<Producer> producers =
                Stream.generate(topic::producer).limit(SHARDS).toList();
        Map<String, CompletableFuture<Receipt>> sent = new LinkedHashMap<>();
        int sequencer = await().atMost(PATIENCE)
                .until(() -> topic.describe().sequencer().leader(), Objects::nonNull);

        for (int i = 0; i < 900; i++) {
            String value = i % SHARDS + "/" + i;
            sent.put(value, producers.get(i % SHARDS).send(Event.of("key-" + i, value)));
            if (i == 450) {
                cluster.stop(sequencer);
            } else if (i % 40 == 0) {
                sent.get(value).join();
            }
        }
        producers.forEach(Producer::close);
        cluster.start(sequencer);
        cluster.awaitReady();

        List<Entry> entries = readAll(topic, From.earliest());
        assertThat(entries).extracting(Entry::offset).isEqualTo(offsets(0, 900));
        assertThat(entries).extracting(Entry::timestamp).isSorted();
        assertThat(entries)
                .allSatisfy(entry -> assertThat(sent.get(entry.valueAsString()).join())
                        .isEqualTo(new Receipt(0, entry.offset(), entry.timestamp())));
        for (int producer = 0; producer < SHARDS; producer++) {
            String prefix = producer + "/";
            assertThat(values(entries).stream().filter(value -> value.startsWith(prefix)))
                    .isEqualTo(sent.keySet().stream()
                            .filter(value -> value.startsWith(prefix))
                            .toList());
        }
        for (int broker : cluster.ids()) {
            assertThat(pagesOf(broker, "one-order", "max_bytes=700")).isEqualTo(values(entries));
        }
    }

    @Test
    void anAppendComesAfterThoseAcknowledgedBeforeItAndARepeatGetsItsFirstOffsetsEvenAfterATrim() throws IOException {
        Topic topic = ordo.createTopic("keyed", TopicSpec.global(SHARDS));
        for (int i = 0; i < 12; i++) {
            JsonNode answer = append(i % 3 + 1, "keyed", "a\nb", "key-" + i);
            assertThat(answer.get("results"))
                    .hasToString("[{\"offset\":%d},{\"offset\":%d}]".formatted(2 * i, 2 * i + 1));
        }

        assertThat(topic.trim(11).startOffset()).isEqualTo(11);

        for (int i = 0; i < 12; i++) {
            JsonNode repeat = append((i + 1) % 3 + 1, "keyed", "a\nb", "key-" + i);
            assertThat(repeat.get("duplicate").asBoolean()).isTrue();
            assertThat(repeat.at("/results/0/offset").asLong()).isEqualTo(2L * i);
            assertThat(topic.append(
                                    List.of(Event.of("a"), Event.of("b")),
                                    AppendOptions.defaults().withIdempotencyKey("key-" + i))
                            .get(1)
                            .offset())
                    .isEqualTo(2 * i + 1);
        }
        assertThat(append(1, "keyed", "other", "key-3").get("code").asText()).isEqualTo("idempotency_key_reused");
        assertThat(readAll(topic, From.earliest())).extracting(Entry::offset).isEqualTo(offsets(11, 24));
        assertThatThrownBy(() -> topic.read(From.offset(10))).isInstanceOf(OffsetTrimmed.class);
        assertThat(cluster.get(2, "/v1/topics/keyed/records?from=10").body()).contains("\"start_offset\":11");
    }

    @Test
    void timeSeekAndAGroupSeeOneLog() {
        Topic topic = ordo.createTopic("grouped", TopicSpec.global(SHARDS));
        List<Receipt> receipts = IntStream.range(0, 9)
                .mapToObj(i -> topic.append(List.of(Event.of("r" + i))).get(0))
                .toList();
        long time = receipts.get(5).timestamp();

        assertThat(readAll(topic, From.since(Instant.ofEpochMilli(time))))
                .extracting(Entry::offset)
                .isEqualTo(receipts.stream()
                        .filter(receipt -> receipt.timestamp() >= time)
                        .map(Receipt::offset)
                        .toList());
        List<Long> seen = new ArrayList<>();
        try (Consumer consumer = topic.join("billing")) {
            while (seen.size() < 9) {
                Page page = consumer.poll(Duration.ofSeconds(1));
                page.forEach(entry -> seen.add(entry.offset()));
                consumer.commit(page);
            }
            assertThat(consumer.shards()).containsExactly(0);
        }
        assertThat(seen).isEqualTo(offsets(0, 9));
        assertThat(topic.groups().get(0).lag()).isZero();
    }

    @Test
    void retentionBySizeCountsAllShardsAndFreesEachOfThem() {
        Topic topic = ordo.createTopic("bounded", TopicSpec.global(SHARDS));
        Event large = Event.of("x".repeat(300_000));
        IntStream.range(0, 24).forEach(i -> topic.append(List.of(large)));

        topic.alter(TopicSpec.defaults().withMaxBytes(1 << 20));

        await().atMost(PATIENCE).until(() -> topic.tail().startOffset() > 0);
        assertThat(readAll(topic, From.earliest())).extracting(Entry::offset).isEqualTo(offsets(20, 24));
        // Untrimmed, each shard would have two segments or more.
        await().atMost(PATIENCE).ignoreExceptions().until(() -> segmentsOf(topic) < 2 * SHARDS);
    }

    @Test
    void conditionsAndFencesAreRefusedWithTheReason() {
        Topic topic = ordo.createTopic("unconditional", TopicSpec.global(SHARDS));

        assertThatThrownBy(() -> topic.append(List.of(Event.of("a")), Condition.nextOffset(0)))
                .isInstanceOf(InvalidRequest.class)
                .hasMessageContaining("ordered over several shards");
        assertThatThrownBy(topic::fence).hasMessageContaining("ordered over several shards");
        for (String path : List.of("records?if.next_offset=0", "records?if.epoch=0", "fence")) {
            HttpResponse<String> refusal =
                    cluster.send(1, "POST", "/v1/topics/unconditional/" + path, path.equals("fence") ? "" : "a");
            assertThat(refusal.statusCode()).isEqualTo(400);
            assertThat(refusal.body()).contains("ordered over several shards", "not_written");
        }
        assertThat(topic.tail().nextOffset()).isZero();

        ordo.deleteTopic("unconditional");
        assertThat(cluster.get(2, "/v1/topics/unconditional/tail").statusCode()).isEqualTo(404);
    }

    private static long segmentsOf(Topic topic) throws IOException {
        try (Stream<Path> files = Files.walk(cluster.directory(1))) {
            return files.filter(file -> file.toString().contains("shard-" + topic.id())
                            && file.toString().endsWith(".cq4"))
                    .count();
        }
    }

    private static JsonNode append(int broker, String topic, String lines, String key) throws IOException {
        return JSON.readTree(
                cluster.send(broker, "POST", "/v1/topics/" + topic + "/records", lines, "Idempotency-Key", key)
                        .body());
    }

    private static List<String> pagesOf(int broker, String topic, String bound) throws IOException {
        List<String> values = new ArrayList<>();
        JsonNode page;
        do {
            String path = "/v1/topics/%s/records?from=%d&%s".formatted(topic, values.size(), bound);
            page = JSON.readTree(cluster.get(broker, path).body());
            page.get("records").forEach(record -> values.add(record.get("value").asText()));
        } while (!page.get("caught_up").asBoolean());
        return values;
    }

    private static List<Entry> readAll(Topic topic, From from) {
        List<Entry> entries = new ArrayList<>();
        try (Reader reader = topic.read(from)) {
            reader.untilTail().forEach(entries::add);
        }
        return entries;
    }

    private static List<String> values(List<Entry> entries) {
        return entries.stream().map(Entry::valueAsString).toList();
    }

    private static List<Long> offsets(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }
}
