package dev.ordo.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ordo.client.Consumer;
import dev.ordo.client.ConsumerOptions;
import dev.ordo.client.Entry;
import dev.ordo.client.Event;
import dev.ordo.client.LeaseLost;
import dev.ordo.client.OffsetTrimmed;
import dev.ordo.client.Ordo;
import dev.ordo.client.Page;
import dev.ordo.client.ShardListener;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicRecreated;
import dev.ordo.client.TopicSpec;
import dev.ordo.protocol.GroupStatus;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.OffsetMove;
import dev.ordo.protocol.ResetTo;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Consumer groups on three brokers. Every HTTP request goes to the next broker, as behind a load balancer. */
@Timeout(120)
class GroupsTest {
    private static final Duration MOMENT = Duration.ofMillis(20);

    @TempDir
    static Path data;

    private static TestCluster cluster;
    private static Ordo ordo;
    private int turn;

    @BeforeAll
    static void found() {
        cluster = new TestCluster(data, 3);
        ordo = cluster.connect();
        ordo.createTopic("plain", TopicSpec.sharded(2));
    }

    @AfterAll
    static void stop() {
        ordo.close();
        cluster.close();
    }

    @Test
    void aShardMovesAtItsOwnersNextPollAndGoesOnFromItsCommit() {
        Topic topic = ordo.createTopic("orders", TopicSpec.sharded(2));
        topic.shard(0).append(events("a0"));
        topic.shard(1).append(events("b0"));
        JsonNode ann = poll("orders", "ann", null, "0s");
        assertThat(ann.findValuesAsText("value")).containsExactlyInAnyOrder("a0", "b0");

        JsonNode bob = poll("orders", "bob", null, "0s");
        assertThat(bob.get("shards")).isEmpty();
        assertThat(commit("orders", "ann", ann)).isEmpty();
        topic.shard(1).append(events("b1"));
        JsonNode uncommitted = poll("orders", "ann", ann, "0s");
        bob = poll("orders", "bob", bob, "0s");

        assertThat(uncommitted.get("shards")).hasToString("[0]");
        assertThat(bob.findValuesAsText("value")).containsExactly("b1");
        JsonNode status = send("GET", "orders/groups/g", "");
        assertThat(status.get("members")).hasToString("[\"ann\",\"bob\"]");
        assertThat(status.get("lag").asInt()).isEqualTo(1);
        eventually()
                .untilAsserted(() -> assertThat(IntStream.rangeClosed(1, 3)
                                .mapToObj(id -> cluster.get(id, "/metrics").body()))
                        .anyMatch(metrics -> metrics.contains(
                                "ordo_group_lag_records{group=\"g\",shard=\"1\",topic=\"orders\"} 1.0")));
    }

    @Test
    void aStandbyOfAGlobalTopicTakesOverInTheMiddleOfItsPoll() {
        Topic topic = ordo.createTopic("ledger", TopicSpec.global());
        topic.append(events("first"));
        JsonNode active = poll("ledger", "ann", null, "0s");
        CompletableFuture<JsonNode> standby = CompletableFuture.supplyAsync(() -> poll("ledger", "bob", null, "60s"));
        eventually().until(() -> topic.group("g").status().members().size() == 2);

        send("POST", "ledger/groups/g/leave", "{\"member\": \"ann\"}");

        assertThat(standby.join().findValuesAsText("value")).containsExactly("first");
        JsonNode late = commit("ledger", "ann", active);
        assertThat(late.get("code").asText()).isEqualTo("lease_lost");
        assertThat(late.get("outcome").asText()).isEqualTo("not_written");
    }

    @Test
    void aMemberThatStartsAfreshVoidsItsCursors() {
        ordo.createTopic("again", TopicSpec.global()).append(events("first"));
        JsonNode old = poll("again", "ann", null, "0s");

        assertThat(poll("again", "ann", null, "0s").findValuesAsText("value")).containsExactly("first");
        assertThat(poll("again", "ann", old, "0s").get("code").asText()).isEqualTo("lease_lost");
        assertThat(commit("again", "ann", old).get("code").asText()).isEqualTo("lease_lost");
    }

    @Test
    void aGroupThatWasOvertakenSaysSoUntilItIsReset() {
        Topic topic = ordo.createTopic("trimmed", TopicSpec.global());
        topic.append(events("a", "b", "c"));
        topic.group("g").reset(ResetTo.offset(1));
        topic.trim(2);

        JsonNode refusal = poll("trimmed", "ann", null, "0s");
        assertThat(refusal.get("code").asText()).isEqualTo("offset_trimmed");
        assertThat(refusal.get("start_offset").asInt()).isEqualTo(2);
        Consumer consumer = topic.join("g");
        assertThatThrownBy(() -> consumer.poll(Duration.ofMinutes(1)))
                .isInstanceOf(OffsetTrimmed.class)
                .hasMessageContaining("reset");
        assertThat(topic.group("g").previewReset(ResetTo.earliest())).containsExactly(new OffsetMove(0, 1L, 2));
        assertThat(topic.group("g").status().overtaken()).isTrue();

        send("POST", "trimmed/groups/g/reset", "{\"to\": \"EARLIEST\"}");

        assertThat(poll("trimmed", "ann", null, "0s").findValuesAsText("value")).containsExactly("c");
        assertThat(send("POST", "trimmed/groups/g/reset", "{\"to\": {\"time\": 0}}")
                        .get("code")
                        .asText())
                .isEqualTo("group_active");
        assertThat(send("DELETE", "trimmed/groups/g", "").get("code").asText()).isEqualTo("group_active");
    }

    @ParameterizedTest
    @CsvSource({"1960-01-01T00:00:00Z, 0", "+99999999-01-01T00:00:00Z, 1"})
    void aResetToAFarTimeWorksOnEveryBroker(String time, long offset) {
        String name = "far" + offset;
        ordo.createTopic(name, TopicSpec.global()).append(events("only"));
        String body = "{\"to\": {\"time\": \"%s\"}}".formatted(time);

        for (int broker = 1; broker <= 3; broker++) {
            assertThat(send("POST", name + "/groups/g/reset", body).findValuesAsText("to"))
                    .containsExactly(Long.toString(offset));
        }
    }

    @Test
    void groupsGoWithTheirTopic() {
        Topic old = ordo.createTopic("reborn", TopicSpec.global());
        old.append(events("old"));
        JsonNode cursor = poll("reborn", "ann", null, "0s");
        try (Consumer consumer = old.join("other")) {
            Page page = consumer.poll(Duration.ofMinutes(1));

            ordo.deleteTopic("reborn");
            Topic reborn = ordo.createTopic("reborn", TopicSpec.global());

            assertThat(reborn.groups()).isEmpty();
            assertThat(commit("reborn", "ann", cursor).get("code").asText()).isEqualTo("topic_recreated");
            assertThatThrownBy(() -> consumer.commit(page)).isInstanceOf(TopicRecreated.class);
        }
    }

    @Test
    void consumersShareTheShardsAndKeepThemWhileEachBrokerRestarts() {
        Topic topic = ordo.createTopic("shared", TopicSpec.sharded(4));
        List<String> news = new ArrayList<>();
        List<String> read = new ArrayList<>();
        List<String> sent = new ArrayList<>();
        try (Consumer ann = topic.join("g", ConsumerOptions.defaults().withListener(noting(news)));
                Consumer bob = topic.join("g")) {
            Runnable work = () -> List.of(ann, bob).forEach(consumer -> {
                Page page = consumer.poll(MOMENT);
                page.forEach(entry -> read.add(entry.valueAsString()));
                consumer.commit(page);
            });
            eventually().until(() -> {
                work.run();
                return bob.shards().size() == 2;
            });

            for (int broker = 1; broker <= 3; broker++) {
                cluster.stop(broker);
                for (int shard = 0; shard < 4; shard++) {
                    sent.add(broker + "/" + shard);
                    topic.shard(shard).append(events(broker + "/" + shard));
                }
                eventually().until(() -> {
                    work.run();
                    return read.size() >= sent.size();
                });
                cluster.start(broker);
                cluster.awaitReady();
            }

            assertThat(read).containsExactlyInAnyOrderElementsOf(sent);
            assertThat(news).containsExactly("gained [0, 1, 2, 3]", "lost [2, 3]");
        }
        assertThat(topic.groups()).containsExactly(new GroupStatus("g", List.of(), 0L, false, null));
    }

    @Test
    void aSlowConsumerKeepsItsLeaseUpToItsLimit() {
        Topic topic = ordo.createTopic("slow", TopicSpec.global());
        topic.append(events("work"));
        ConsumerOptions options = ConsumerOptions.defaults().withLease(Duration.ofSeconds(1));
        try (Consumer patient = topic.join("patient", options.withLease(Duration.ofSeconds(2)));
                Consumer hasty = topic.join("hasty", options.withMaxProcessing(Duration.ofSeconds(3)))) {
            Page kept = patient.poll(Duration.ofMinutes(1));
            Page lost = hasty.poll(Duration.ofMinutes(1));

            eventually().until(() -> topic.group("hasty").status().members().isEmpty());

            patient.commitAsync(kept).join();
            assertThatThrownBy(() -> hasty.commit(lost)).isInstanceOf(LeaseLost.class);
            assertThat(hasty.poll(Duration.ofMinutes(1)))
                    .extracting(Entry::valueAsString)
                    .containsExactly("work");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            POST | g/poll    |                                      | invalid_request | 'member' is missing
            POST | g/poll    | {"member": "w", "leas": "1s"}        | invalid_request | 'leas'
            POST | g/poll    | {"member": "w", "lease": "1ms"}      | invalid_request | from 1s to 1h
            POST | g/poll    | {"member": "w", "wait": "61s"}       | invalid_request | 60s
            POST | g/poll    | {"member": "w", "limit": 0}          | invalid_request | 'limit'
            POST | g/poll    | {"member": "w", "start": "soon"}     | invalid_request | earliest, latest
            POST | g/poll    | {"member": "w", "cursor": "abc"}     | invalid_request | not a cursor of member
            POST | g/commit  | {"member": "w"}                      | invalid_request | 'cursor' is missing
            POST | a%20b/poll| {"member": "w"}                      | invalid_request | not a group name
            POST | g/reset   | {"to": "yesterday"}                  | invalid_request | earliest
            POST | g/reset   | {"to": {"offset": 0}}                | invalid_request | one shard
            POST | g/reset   | {"to": {"shard": 2, "offset": 0}}    | shard_not_found | 0 to 1
            POST | g/reset   | {"to": {"shard": 1, "offset": 9}}    | offset_beyond_tail | 9
            GET  | g         |                                      | group_not_found | first poll
            """)
    void aMistakeIsNamedAndMakesNoGroup(String method, String path, String body, String code, String words) {
        JsonNode problem = send(method, "plain/groups/" + path, body == null ? "" : body);

        assertThat(problem.get("code").asText()).isEqualTo(code);
        assertThat(problem.get("detail").asText()).contains(words);
        assertThat(ordo.topic("plain").groups()).isEmpty();
    }

    private JsonNode poll(String topic, String member, JsonNode last, String wait) {
        String cursor = last == null ? "" : last.get("cursor").asText();
        String body = "{\"member\": \"%s\", \"cursor\": \"%s\", \"wait\": \"%s\"}".formatted(member, cursor, wait);
        return send("POST", topic + "/groups/g/poll", body);
    }

    private JsonNode commit(String topic, String member, JsonNode page) {
        String body = "{\"member\": \"%s\", \"cursor\": %s}".formatted(member, page.get("cursor"));
        return send("POST", topic + "/groups/g/commit", body);
    }

    private JsonNode send(String method, String path, String body) {
        String answer =
                cluster.send(turn++ % 3 + 1, method, "/v1/topics/" + path, body).body();
        return Json.readResponse(answer.getBytes(UTF_8), JsonNode.class);
    }

    private static List<Event> events(String... values) {
        return Stream.of(values).map(Event::of).toList();
    }

    private static ShardListener noting(List<String> news) {
        return new ShardListener() {
            @Override
            public void gained(Set<Integer> shards) {
                news.add("gained " + shards);
            }

            @Override
            public void lost(Set<Integer> shards) {
                news.add("lost " + shards);
            }
        };
    }

    private static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(60)).pollInterval(MOMENT).pollInSameThread();
    }
}
