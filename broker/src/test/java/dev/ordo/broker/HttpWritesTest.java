package dev.ordo.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ordo.broker.http.Wire;
import dev.ordo.broker.http.Wire.Answer;
import dev.ordo.protocol.Partitioner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keys, conditions, fences, trims, settings and commits over HTTP. Each request goes to the next of three real brokers. */
class HttpWritesTest {
    private static final String JSON = "application/json";
    private static final String TEXT = "text/plain";
    private static final int SHARDS = 3;

    private static TestCluster cluster;
    private static List<Integer> ports;

    private String topic;
    private int turn;

    @BeforeAll
    static void startCluster(@TempDir Path data) {
        cluster = new TestCluster(data, 3);
        ports = IntStream.rangeClosed(1, 3)
                .mapToObj(id -> cluster.get(id, "/livez").uri().getPort())
                .toList();
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @BeforeEach
    void nameTheTopic() {
        topic = "/v1/topics/" + UUID.randomUUID();
    }

    @Test
    void aRepeatGetsTheFirstAnswerHoweverItIsWrittenOrPacked() throws IOException {
        create(1);
        lines("", "before");
        String records = "{\"records\":[{\"value\":\"a\"},{\"value\":\"b\"}]}";
        Answer first = send("POST /records", JSON, records, "Idempotency-Key: é \"1\"");

        List<Answer> repeats = List.of(
                send("POST /records", JSON, records.replace(":", " : "), "Idempotency-Key: \"é \\\"1\\\"\""),
                lines("?if.next_offset=1", "a\r\nb\r\n", "Idempotency-Key: é \"1\""),
                send("POST /records", TEXT, Wire.gzip("a\nb"), "Idempotency-Key: é \"1\"", "Content-Encoding: gzip"));

        assertThat(first.body()).isEqualTo("{\"duplicate\":false,\"results\":[{\"offset\":1},{\"offset\":2}]}\n");
        assertThat(repeats).extracting(Answer::body).containsOnly(first.body().replace("false", "true"));
        lines("", "a\nc", "Idempotency-Key: é \"1\"")
                .isProblem(422, "idempotency_key_reused")
                .hasOutcome("not_written");
        assertThat(values()).containsExactly("before", "a", "b");
    }

    @Test
    void keylessRecordsFollowTheirIdempotencyKeyToOneShard() {
        create(SHARDS);
        for (int i = 0; i < 6; i++) {
            Answer answer = lines("", "a\nb", "Idempotency-Key: k");
            assertThat(answer.json().get("duplicate").asBoolean()).isEqualTo(i > 0);
            assertThat(answer.json().findValuesAsText("shard")).containsOnly("" + shardOf("k"));
        }
        assertThat(values()).containsExactly("a", "b");
    }

    @Test
    void theSameRequestCompletesOneThatPartlyFailed() {
        create(SHARDS);
        send("POST /shards/1/fence");
        routed("k", 0, 1).isProblem(503, "unavailable").hasOutcome("partial");
        send("DELETE /shards/1/fence");

        assertThat(routed("k", 0, 1).body()).isEqualTo("""
                {"duplicate":false,"results":[{"shard":0,"offset":0},{"shard":1,"offset":0}]}
                """);
        assertThat(routed("k", 0, 1).text("duplicate")).isEqualTo("true");
        assertThat(values()).hasSize(2);
    }

    @Test
    void aKeyReusedOnSomeShardsSaysWhatTheOthersTook() {
        create(SHARDS);
        routed("k", 0);

        Answer reuse = routed("k", 0, 1).isProblem(422, "idempotency_key_reused");

        reuse.hasOutcome("partial");
        assertThat(reuse.json().at("/results/0/error/outcome").asText()).isEqualTo("not_written");
        assertThat(reuse.json().at("/results/1")).hasToString("{\"shard\":1,\"offset\":0}");
    }

    @Test
    void oneOfManyRivalsForAnOffsetWins() {
        create(1);
        List<CompletableFuture<Answer>> rivals = IntStream.range(0, 9)
                .mapToObj(i -> "{\"records\":[{\"value\":\"%d\"}],\"if\":{\"next_offset\":0}}".formatted(i))
                .map(body -> CompletableFuture.supplyAsync(
                        () -> send("POST /records", JSON, body), task -> new Thread(task).start()))
                .toList();

        assertThat(rivals.stream().map(CompletableFuture::join).filter(answer -> answer.status() != 200))
                .hasSize(8)
                .allSatisfy(loser -> {
                    loser.isProblem(412, "offset_mismatch").hasOutcome("not_written");
                    assertThat(loser.text("next_offset")).isEqualTo("1");
                });
        // The losers' producers are used again.
        IntStream.range(1, 10)
                .forEach(i ->
                        assertThat(lines("?if.next_offset=" + i, "x").status()).isEqualTo(200));
        assertThat(values()).hasSize(10);
    }

    @Test
    void aFenceShutsOutEveryOtherWriter() {
        create(1);
        lines("", "a", "Idempotency-Key: a");
        assertThat(send("POST /fence").body()).isEqualTo("{\"epoch\":1,\"next_offset\":1}\n");
        assertThat(send("POST /fence", JSON, "{\"if\":{\"epoch\":1}}").text("epoch"))
                .isEqualTo("2");

        for (Answer late : List.of(
                lines("", "x"),
                lines("?if.epoch=1", "x"),
                send("POST /fence?if.epoch=1"),
                send("DELETE /fence", JSON, "{\"if\":{\"epoch\":1}}"))) {
            late.isProblem(412, "fenced").hasOutcome("not_written");
        }
        assertThat(lines("", "a", "Idempotency-Key: a").text("duplicate")).isEqualTo("true");
        lines("?if.epoch=2", "b");
        assertThat(send("DELETE /fence?if.epoch=2").text("epoch")).isEqualTo("0");
        lines("", "c");
        assertThat(send("POST /fence").text("epoch")).isEqualTo("3");
        assertThat(send("GET /tail").text("epoch")).isEqualTo("3");
        assertThat(values()).containsExactly("a", "b", "c");
    }

    @Test
    void aTopicIdKeepsWritesFromATopicThatWasCreatedAgain() {
        String old = create(1).text("id");
        assertThat(lines("?if.topic_id=" + old, "a").status()).isEqualTo(200);
        send("DELETE ");
        String id = create(SHARDS).text("id");

        lines("?if.topic_id=" + old, "b").isProblem(410, "topic_recreated").hasOutcome("not_written");
        send("POST /shards/0/fence?if.topic_id=" + old).isProblem(410, "topic_recreated");
        lines("?if.topic_id=" + id, "c");
        assertThat(values()).containsExactly("c");
    }

    @Test
    void whatNeedsOneLogNamesTheShardPath() {
        create(SHARDS);
        for (Answer whole : List.of(
                lines("?if.next_offset=0", "x"),
                lines("?if.epoch=0", "x"),
                send("POST /fence"),
                send("DELETE /fence"),
                send("POST /trim", JSON, "{\"before\":0}"))) {
            whole.isProblem(400, "invalid_request", "/shards/{shard}/").hasOutcome("not_written");
        }
        assertThat(values()).isEmpty();
    }

    @Test
    void aFenceRefusesWhatItCannotHonour() {
        create(1);
        send("POST /fence", JSON, "{\"epoch\":1}").isProblem(400, "invalid_request", "unknown field 'epoch'");
        send("POST /fence", JSON, "{\"if\":{\"next_offset\":0}}").isProblem(400, "invalid_request", "next_offset");
        send("POST /fence", JSON, "", "Idempotency-Key: k").isProblem(400, "invalid_request", "if.epoch");
        assertThat(send("GET /tail").text("epoch")).isEqualTo("0");
    }

    @Test
    void aTrimDropsAPrefixAndNeverGoesBack() {
        create(1);
        lines("", "a\nb\nc");
        String trimmed = "{\"start_offset\":2,\"next_offset\":3,\"epoch\":0}\n";

        assertThat(send("POST /trim", JSON, "{\"before\":2}").body()).isEqualTo(trimmed);
        assertThat(send("POST /trim", JSON, "{\"before\":1}").body()).isEqualTo(trimmed);
        send("POST /trim", JSON, "{\"before\":4}")
                .isProblem(416, "offset_beyond_tail")
                .hasOutcome("not_written");
        send("POST /trim").isProblem(400, "invalid_request", "'before'");
        send("GET /records?from=1").isProblem(410, "offset_trimmed");
        assertThat(values()).containsExactly("c");
    }

    @Test
    void aPatchMergesAndANullRestoresADefault() {
        create(1);
        send(
                "PATCH ",
                JSON,
                "{\"retention\":{\"max_age\":\"7d\",\"max_bytes\":\"1GiB\"},\"idempotency_window\":\"1h\"}");
        send("PATCH ", JSON, "{\"retention\":{\"max_age\":null},\"idempotency_window\":null}");
        send("PATCH ", JSON, "{\"shards\":2}")
                .isProblem(400, "invalid_request", "shards")
                .hasOutcome("not_written");

        JsonNode described = send("GET ").json();
        assertThat(described.get("retention")).hasToString("{\"max_bytes\":1073741824}");
        assertThat(described.get("idempotency_window").asText()).isEqualTo("5m");
        send("PATCH -missing").isProblem(404, "topic_not_found").hasOutcome("not_written");
    }

    @Test
    void aGroupsLifeFitsTheApiDocument() {
        create(1);
        lines("", "a\nb\nc");
        send("GET /groups/g").isProblem(404, "group_not_found");
        Answer page =
                send("POST /groups/g/poll", JSON, "{\"member\":\"w\",\"limit\":1,\"max_bytes\":1000,\"wait\":\"9s\"}");
        assertThat(page.values()).containsExactly("a");
        assertThat(send("GET /groups/g").text("lag")).isEqualTo("3");
        send("POST /groups/g/commit", JSON, "{\"member\":\"w\",\"cursor\":\"" + page.text("cursor") + "\"}");
        send("POST /groups/g/reset", JSON, "{\"to\":\"latest\"}").isProblem(409, "group_active");
        send("POST /groups/g/leave", JSON, "{\"member\":\"w\"}");
        assertThat(send("GET /groups").json().at("/groups/0/lag").asInt()).isEqualTo(2);

        send("POST /trim", JSON, "{\"before\":2}");
        send("POST /groups/g/poll", JSON, "{\"member\":\"w\"}").isProblem(410, "offset_trimmed");
        assertThat(send("POST /groups/g/reset", JSON, "{\"to\":{\"shard\":0,\"offset\":2}}")
                        .json()
                        .get("shards"))
                .hasToString("[{\"shard\":0,\"from\":1,\"to\":2}]");
        assertThat(send("DELETE /groups/g").status()).isEqualTo(204);
    }

    private Answer create(int shards) {
        Answer created = send("PUT ", JSON, "{\"shards\":" + shards + "}");
        assertThat(created.status()).as(created.body()).isEqualTo(201);
        return created;
    }

    private Answer lines(String query, String text, String... headers) {
        return send("POST /records" + query, TEXT, text, headers);
    }

    /** Appends one record for each of these shards. */
    private Answer routed(String idempotencyKey, int... shards) {
        List<String> values = IntStream.of(shards)
                .map(shard -> IntStream.iterate(0, key -> key + 1)
                        .filter(key -> shardOf("" + key) == shard)
                        .findFirst()
                        .orElseThrow())
                .mapToObj("{\"id\":%d}"::formatted)
                .toList();
        return send("POST /records?key_field=id", JSON, values.toString(), "Idempotency-Key: " + idempotencyKey);
    }

    private List<String> values() {
        return send("GET /records").values();
    }

    private Answer send(String methodAndResource) {
        return send(methodAndResource, JSON, "");
    }

    private Answer send(String methodAndResource, String type, String body, String... headers) {
        return send(methodAndResource, type, body.getBytes(UTF_8), headers);
    }

    /** The resource is what follows the topic's path. */
    private Answer send(String methodAndResource, String type, byte[] body, String... headers) {
        try (Wire wire = new Wire(nextPort())) {
            return wire.upload(methodAndResource.replace(" ", " " + topic), type, body, headers);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized int nextPort() {
        return ports.get(turn++ % ports.size());
    }

    private static int shardOf(String key) {
        return Partitioner.shard(key.getBytes(UTF_8), SHARDS);
    }
}
