package dev.ordo.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ordo.client.Entry;
import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.Ordo;
import dev.ordo.client.OrdoException;
import dev.ordo.client.Producer;
import dev.ordo.client.Reader;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicRecreated;
import dev.ordo.client.TopicSpec;
import dev.ordo.protocol.TopicDescription;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Whole brokers, through HTTP and the SDK. */
@Timeout(120)
class ClusterTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    Path data;

    private TestCluster cluster;
    private Ordo ordo;

    @AfterEach
    void stop() {
        ordo.close();
        cluster.close();
    }

    @Test
    void everyBrokerAnswersForShardsThatItDoesNotHold() {
        found(5);
        ordo.createTopic("spread", TopicSpec.sharded(5));

        for (int broker = 1; broker <= 5; broker++) {
            for (int shard = 0; shard < 5; shard++) {
                String log = "/v1/topics/spread/shards/" + shard;
                assertThat(cluster.send(broker, "POST", log + "/records", "from " + broker)
                                .body())
                        .contains("\"offset\":" + (broker - 1));
                assertThat(cluster.get(broker % 5 + 1, log + "/records?last=1").body())
                        .contains("from " + broker);
            }
        }
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(leaders("spread")).containsExactlyInAnyOrder(1, 2, 3, 4, 5));
    }

    @Test
    void aProducerAndAReaderCarryOnWhileEachBrokerRestartsInTurn() {
        found(3);
        Topic topic = ordo.createTopic("ledger", TopicSpec.global());
        List<String> sent = new ArrayList<>();
        List<String> read = new ArrayList<>();

        try (Producer producer = topic.producer();
                Reader reader = topic.read(From.earliest())) {
            for (int broker = 1; broker <= 3; broker++) {
                send(producer, sent, 2_000);
                cluster.stop(broker);
                // More than the journal holds, so the broker comes back to a copy.
                send(producer, sent, 6_000);
                producer.flush();
                cluster.start(broker);
                cluster.awaitReady();
                while (read.size() < sent.size()) {
                    reader.poll(Duration.ofSeconds(1)).forEach(entry -> read.add(entry.valueAsString()));
                }
            }
        }

        assertThat(read).isEqualTo(sent);
        await().atMost(PATIENCE).until(() -> ordo.clusterStatus().healthy());
        assertThat(values(topic)).isEqualTo(sent);
    }

    @Test
    void aLongPollOnAFollowerIsAnsweredByTheNextAppend() {
        found(3);
        ordo.createTopic("news", TopicSpec.global());
        int follower = leaders("news").get(0) % 3 + 1;

        CompletableFuture<HttpResponse<String>> page =
                CompletableFuture.supplyAsync(() -> cluster.get(follower, "/v1/topics/news/records?wait=60s"));
        ordo.topic("news").append(List.of(Event.of("extra")));

        assertThat(page.join().body()).contains("\"extra\"");
        assertThat(cluster.get(follower, "/v1/topics/news/records?from=1&wait=20ms")
                        .body())
                .contains("\"records\":[]", "\"caught_up\":true");
        assertThat(cluster.get(follower, "/v1/topics/news/records?from=2").statusCode())
                .isEqualTo(416);
    }

    @Test
    void aDeletedTopicStaysDeletedOnABrokerThatWasDown() {
        found(3);
        Topic old = ordo.createTopic("orders", TopicSpec.sharded(3));
        old.append(List.of(Event.of("key", "old")));
        String oldId = old.describe().id().toString();
        cluster.stop(3);

        ordo.deleteTopic("orders");
        ordo.createTopic("orders", TopicSpec.global()).append(List.of(Event.of("new")));
        cluster.start(3);

        assertThat(cluster.get(3, "/v1/topics/orders/records").body())
                .contains("\"new\"")
                .doesNotContain("\"old\"");
        assertThatThrownBy(() -> old.append(List.of(Event.of("key", "late")))).isInstanceOf(TopicRecreated.class);
        for (int broker = 1; broker <= 3; broker++) {
            Path replicas = cluster.directory(broker).resolve("replicas");
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(replicas.toFile().list()).noneMatch(name -> name.contains(oldId)));
        }
    }

    @Test
    void anAppendThatRacesADeleteNeverReachesTheNextTopicOfThatName() {
        found(3);
        Topic old = ordo.createTopic("race", TopicSpec.global());
        AtomicInteger acknowledged = new AtomicInteger();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            while (true) {
                old.append(List.of(Event.of("old")));
                acknowledged.incrementAndGet();
            }
        });
        await().atMost(PATIENCE).until(() -> acknowledged.get() > 10);

        ordo.deleteTopic("race");
        int atDelete = acknowledged.get();
        Topic next = ordo.createTopic("race", TopicSpec.global());

        assertThatThrownBy(writer::join).hasCauseInstanceOf(OrdoException.class);
        assertThat(acknowledged.get())
                .as("at most an answer that was on its way")
                .isLessThanOrEqualTo(atDelete + 1);
        assertThat(values(next)).isEmpty();
    }

    @Test
    void brokersAskedForTheSameTopicsAtOnceCreateEachOnce() {
        found(3);
        var threads = Executors.newCachedThreadPool();

        List<CompletableFuture<Integer>> statuses = IntStream.range(0, 12)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> cluster.send(i % 3 + 1, "PUT", "/v1/topics/t" + i / 3, "")
                                .statusCode(),
                        threads))
                .toList();

        assertThat(statuses)
                .map(CompletableFuture::join)
                .containsOnly(200, 201)
                .filteredOn(s -> s == 201)
                .hasSize(4);
        assertThat(ordo.listTopics()).map(TopicDescription::name).containsExactly("t0", "t1", "t2", "t3");
        threads.shutdown();
    }

    @Test
    void withoutAMetadataQuorumKnownTopicsWorkAndUnknownOnesAreNotCalledMissing() {
        found(3);
        ordo.createTopic("local", TopicSpec.global().withReplicas(1)).append(List.of(Event.of("before")));
        int holder = leaders("local").get(0);
        cluster.send(holder, "PATCH", "/v1/topics/local", "{\"idempotency_window\": \"1s\"}");
        cluster.stop(holder);
        cluster.send(holder % 3 + 1, "PATCH", "/v1/topics/local", "{\"idempotency_window\": \"1h\"}");
        Stream.of(1, 2, 3).filter(broker -> broker != holder).forEach(cluster::stop);

        cluster.start(holder);

        Supplier<String> append =
                () -> cluster.send(holder, "POST", "/v1/topics/local/records", "after", "Idempotency-Key", "once")
                        .body();
        assertThat(append.get()).contains("\"duplicate\":false");
        assertThat(cluster.get(holder, "/v1/topics/local/records").body()).containsSubsequence("before", "after");
        assertThat(cluster.get(holder, "/v1/topics/other/tail").statusCode()).isEqualTo(503);
        assertThat(append.get())
                .as("seconds later, past the only window that this broker has heard of")
                .contains("\"duplicate\":true");
        assertThat(cluster.get(holder, "/v1/cluster").body()).contains("\"healthy\":false", "metadata has no leader");
        assertThat(cluster.get(holder, "/livez").statusCode()).isEqualTo(200);
        assertThat(cluster.get(holder, "/readyz").statusCode()).isEqualTo(503);
        assertThat(cluster.get(holder, "/metrics").body()).contains("ordo_replicas 2", "ordo_journal_write_seconds");
    }

    private void found(int brokers) {
        cluster = new TestCluster(data, brokers);
        ordo = cluster.connect();
    }

    private List<Integer> leaders(String topic) {
        return await().atMost(PATIENCE)
                .until(
                        () -> ordo.topic(topic).describe().placement().stream()
                                .map(TopicDescription.Placement::leader)
                                .toList(),
                        leaders -> !leaders.contains(null));
    }

    private static void send(Producer producer, List<String> sent, int count) {
        for (int i = 0; i < count; i++) {
            String value = sent.size() + " ".repeat(1_000);
            producer.send(Event.of(value));
            sent.add(value);
        }
    }

    private static List<String> values(Topic topic) {
        List<String> values = new ArrayList<>();
        try (Reader reader = topic.read(From.earliest())) {
            for (Entry entry : reader.untilTail()) {
                values.add(entry.valueAsString());
            }
        }
        return values;
    }
}
