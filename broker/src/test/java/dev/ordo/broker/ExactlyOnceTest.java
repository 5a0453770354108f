package dev.ordo.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ordo.protocol.AppendTerms;
import dev.ordo.protocol.BatchBuilder;
import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.IdempotencyKey;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.RecordBatch;
import dev.ordo.protocol.Retention;
import dev.ordo.protocol.TopicDescription;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keys, conditions, fences and trims on three brokers, asked for through one that does not lead. */
class ExactlyOnceTest {
    private static TestCluster cluster;

    private LogId log;
    private int leader;
    private int gateway;

    @BeforeAll
    static void start(@TempDir Path data) {
        cluster = new TestCluster(data, 3);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aNewLeaderRepeatsWhatTheOldOneAnswered() {
        create("answers");
        long early = register();
        long writer = register();
        long zombie = register();
        Message.Append tooEarly = append(early, 0, AppendTerms.independent(1L, 1L, null), "too early");
        Message.Fence fence = new Message.Fence(log, writer, 0, false, 0L);
        Message.Append fenced = append(zombie, 0, AppendTerms.NONE, "fenced");
        assertThat(ask(fence)).isEqualTo(new Message.Epoch(1, 0));
        assertThat(codeOf(tooEarly)).isEqualTo(ErrorCode.OFFSET_MISMATCH);
        assertThat(codeOf(fenced)).isEqualTo(ErrorCode.FENCED);
        ask(append(writer, 1, AppendTerms.pipelined(1L), "first"));

        cluster.stop(leader);

        assertThat(ask(fence)).isEqualTo(new Message.Epoch(1, 0));
        assertThat(codeOf(tooEarly)).as("though its condition holds by now").isEqualTo(ErrorCode.OFFSET_MISMATCH);
        assertThat(ask(append(early, 1, AppendTerms.independent(1L, 1L, null), "in time")))
                .isInstanceOf(Message.Appended.class);
        assertThat(ask(new Message.Fence(log, writer, 2, true, 1L))).isEqualTo(new Message.Epoch(0, 2));
        assertThat(codeOf(fenced)).as("though the fence is gone").isEqualTo(ErrorCode.FENCED);
        assertThat(codeOf(append(zombie, 1, AppendTerms.NONE, "after a gap"))).isEqualTo(ErrorCode.FENCED);
        assertThat(ask(new Message.Fence(log, writer, 3, false, null))).isEqualTo(new Message.Epoch(2, 2));
        cluster.start(leader);
        cluster.awaitReady();
    }

    @Test
    void aLeaderThatWasFilledByACopyKnowsTheKeysOfTrimmedRecords() {
        create("copied");
        cluster.stop(leader);
        long writer = register();
        Message.Appended first = (Message.Appended) ask(keyed(writer, 0, "transfer-1", "10.50"));
        // More than the journals keep.
        for (int sequence = 1; sequence <= 8; sequence++) {
            ask(append(writer, sequence, AppendTerms.NONE, "x".repeat(1 << 20)));
        }
        ask(new Message.Fence(log, writer, 9, false, null));
        assertThat(ask(new Message.Trim(log, 5))).isEqualTo(new Message.Bounds(5, 9, 1));

        cluster.start(leader);
        cluster.awaitReady();
        patiently().until(() -> Objects.equals(leaderOf(describe("copied")), leader));

        long other = register();
        assertThat(ask(keyed(other, 0, "transfer-1", "10.50")))
                .isEqualTo(new Message.Appended(0, first.timestamp(), false, true));
        assertThat(codeOf(keyed(other, 1, "transfer-1", "99.00"))).isEqualTo(ErrorCode.IDEMPOTENCY_KEY_REUSED);
        assertThat(codeOf(keyed(other, 2, "transfer-2", "10.50"))).isEqualTo(ErrorCode.FENCED);
        assertThat(ask(new Message.Tail(log))).isEqualTo(new Message.Bounds(5, 9, 1));
    }

    @Test
    void aShorterWindowTakesEffectOnALiveTopic() {
        create("window");
        ask(keyed(register(), 0, "once", "a"));
        assertThat(isDuplicate(keyed(register(), 0, "once", "a"))).isTrue();

        patch(gateway, "window", "{\"idempotency_window\": \"1s\"}");

        patiently().until(() -> !isDuplicate(keyed(register(), 0, "once", "a")));
    }

    @Test
    void patchesThatRaceOnThreeBrokersAllHold() {
        create("raced");

        CompletableFuture.allOf(
                        patchSoon(1, "{\"retention\": {\"max_age\": \"7d\"}}"),
                        patchSoon(2, "{\"retention\": {\"max_bytes\": \"1GiB\"}}"),
                        patchSoon(3, "{\"batch\": {\"linger_ms\": 5}}"))
                .join();

        TopicDescription topic = describe("raced");
        assertThat(topic.retention()).isEqualTo(new Retention(Duration.ofDays(7), 1L << 30));
        assertThat(topic.batch().lingerMs()).isEqualTo(5);
    }

    private void create(String name) {
        TopicDescription topic = read(cluster.send(1, "PUT", "/v1/topics/" + name, ""), TopicDescription.class);
        log = new LogId(topic.id(), 0);
        leader = topic.placement().get(0).replicas().get(0);
        gateway = leader % 3 + 1;
        patiently().until(() -> Objects.equals(leaderOf(describe(name)), leader));
    }

    private TopicDescription describe(String name) {
        return read(cluster.get(gateway, "/v1/topics/" + name), TopicDescription.class);
    }

    private static Integer leaderOf(TopicDescription topic) {
        return topic.placement().get(0).leader();
    }

    private static CompletableFuture<Void> patchSoon(int broker, String body) {
        return CompletableFuture.runAsync(() -> patch(broker, "raced", body), task -> new Thread(task).start());
    }

    private static void patch(int broker, String name, String body) {
        read(cluster.send(broker, "PATCH", "/v1/topics/" + name, body), TopicDescription.class);
    }

    private long register() {
        return ((Message.Registered) ask(new Message.Register(log))).producerId();
    }

    private Message.Append append(long producer, int sequence, AppendTerms terms, String value) {
        BatchBuilder builder = new BatchBuilder();
        builder.append(null, value.getBytes(UTF_8), List.of());
        ByteBuffer batch = builder.build();
        RecordBatch.stamp(batch, producer, sequence);
        return new Message.Append(log, batch, terms);
    }

    private Message.Append keyed(long producer, int sequence, String key, String value) {
        ByteBuffer batch = append(producer, sequence, AppendTerms.NONE, value).batch();
        return new Message.Append(
                log, batch, AppendTerms.independent(null, null, IdempotencyKey.of(key, List.of(batch))));
    }

    private boolean isDuplicate(Message.Append append) {
        return ((Message.Appended) ask(append)).duplicate();
    }

    private ErrorCode codeOf(Message request) {
        return ((Message.Failed) ask(request)).problem().code();
    }

    /** Sends it again for as long as the trouble is a passing one. */
    private Message ask(Message request) {
        ClusterStatus status = read(cluster.get(gateway, "/v1/cluster"), ClusterStatus.class);
        try (StreamClient client =
                new StreamClient(status.brokers().get(gateway - 1).url())) {
            return patiently()
                    .until(
                            () -> client.ask(request),
                            reply -> !(reply instanceof Message.Failed failed
                                    && failed.problem().code().retriable()));
        }
    }

    private static <T> T read(HttpResponse<String> response, Class<T> type) {
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 201);
        return Json.readResponse(response.body().getBytes(UTF_8), type);
    }

    private static ConditionFactory patiently() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofSeconds(60));
    }
}
