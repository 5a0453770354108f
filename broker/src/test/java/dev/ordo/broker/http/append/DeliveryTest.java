package dev.ordo.broker.http.append;

import static dev.ordo.broker.http.FakeCore.holdUntil;
import static dev.ordo.broker.http.FakeCore.loseReply;
import static dev.ordo.broker.http.FakeCore.refuse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.http.FrontEndFixture;
import dev.ordo.broker.http.Wire;
import dev.ordo.broker.http.Wire.Answer;
import dev.ordo.broker.http.exchange.Timeouts;
import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.CursorText;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Partitioner;
import dev.ordo.protocol.Problem;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DeliveryTest extends FrontEndFixture {
    private Wire wire;

    /** On one connection, and so with one event loop's producers. */
    private Answer append(String value) throws IOException {
        wire = wire == null ? connect() : wire;
        return upload(wire, "POST " + LOG, TEXT, value.getBytes(UTF_8));
    }

    @Test
    void aLeaderChangeIsSatOutAndWritesOnce() throws IOException {
        core.once(Message.Register.class, refuse(ErrorCode.UNAVAILABLE), loseReply());
        core.once(Message.Append.class, refuse(ErrorCode.OVERLOADED), loseReply(), refuse(ErrorCode.UNAVAILABLE));

        assertThat(append("a").body()).isEqualTo("{\"duplicate\":false,\"results\":[{\"offset\":0}]}\n");
        append("b");

        assertThat(core.values("log", 0)).containsExactly("a", "b");
        assertThat(core.count(Message.Register.class)).isEqualTo(3);
    }

    @Test
    void aFrozenLeaderIsNotWaitedForUntilTheEnd() throws IOException {
        timeouts = new Timeouts(LONG, BRIEF, LONG, LONG);
        core.once(Message.Append.class, holdUntil(new CompletableFuture<>()));
        assertThat(append("a").status()).isEqualTo(200);
        assertThat(core.values("log", 0)).containsExactly("a");
    }

    @Test
    void anExpiredProducerIsReplaced() throws IOException {
        append("a");
        core.expireProducers();
        append("b");
        assertThat(core.values("log", 0)).containsExactly("a", "b");
    }

    @ParameterizedTest
    @EnumSource(names = {"UNKNOWN_PRODUCER", "DISK_FULL", "TOPIC_NOT_FOUND"})
    void aRefusalAfterAnUnknownAttemptIsUnknownAndCostsNoLaterRecord(ErrorCode refusal) throws IOException {
        core.once(Message.Append.class, loseReply(), refuse(refusal));
        append("a").hasOutcome("unknown");
        append("b");
        assertThat(core.values("log", 0)).containsExactly("a", "b");
    }

    @ParameterizedTest
    @EnumSource(names = {"OFFSET_MISMATCH", "FENCED", "IDEMPOTENCY_KEY_REUSED"})
    void aVerdictSettlesAnUnknownAttempt(ErrorCode verdict) throws IOException {
        core.once(Message.Append.class, loseReply(), refuse(verdict));
        append("a").isProblem(verdict.status(), verdict.jsonName()).hasOutcome("not_written");
    }

    @Test
    void aFenceIsSentAgainUnderTheSameSequence() throws IOException {
        core.once(Message.Fence.class, loseReply(), attempt -> completedFuture(new Message.Epoch(1, 0)));
        assertThat(call("POST /v1/topics/log/fence").text("epoch")).isEqualTo("1");
        assertThat(core.received).hasSize(3).element(1).isEqualTo(core.received.get(2));
    }

    @ParameterizedTest
    @CsvSource({"fence, {}", "trim, {\"before\": 0}"})
    void aFenceOrTrimThatMayHaveHappenedSaysSo(String action, String body) throws IOException {
        Class<? extends Message.LogRequest> kind = action.equals("trim") ? Message.Trim.class : Message.Fence.class;
        core.once(kind, refuse(ErrorCode.UNAVAILABLE), refuse(ErrorCode.DISK_FULL));
        post("/v1/topics/log/" + action, JSON, body).hasOutcome("not_written");
        core.once(kind, loseReply(), refuse(ErrorCode.DISK_FULL));
        post("/v1/topics/log/" + action, JSON, body).hasOutcome("unknown");
    }

    @Test
    void aLostLeaseEndsTheDoubtAboutAnEarlierAttempt() throws IOException {
        core.once(
                Message.Coordinate.class,
                attempt -> completedFuture(Refusals.LEADER_LOST),
                refuse(ErrorCode.LEASE_LOST));

        UUID topicId = core.route("log", false).join().id();
        String cursor = new CursorText(topicId, 0, 0, new long[] {7, 1, 1}).toText("log/g/w");

        post("/v1/topics/log/groups/g/commit", JSON, "{\"member\": \"w\", \"cursor\": \"%s\"}".formatted(cursor))
                .isProblem(409, "lease_lost")
                .hasOutcome("not_written");
    }

    @Test
    void aLastingRefusalIsNotWritten() throws IOException {
        core.once(Message.Append.class, refuse(ErrorCode.UNAVAILABLE), refuse(ErrorCode.DISK_FULL));
        append("a").isProblem(507, "disk_full").hasOutcome("not_written");
        append("b");
        assertThat(core.values("log", 0)).containsExactly("b");
        assertThat(core.count(Message.Register.class)).isEqualTo(1);
    }

    @Test
    void aLogWithNoRoomForKeysIsNotAskedAgain() throws IOException {
        Problem full = Problem.of(ErrorCode.OVERLOADED, "no room").with("limit", 9);
        core.once(
                Message.Append.class,
                attempt -> completedFuture(new Message.Failed(full.withOutcome(Outcome.NOT_WRITTEN))));
        append("a").isProblem(429, "overloaded").hasOutcome("not_written");
    }

    @Test
    void withNoLeaderUntilTheDeadlineNothingIsWritten() throws IOException {
        timeouts = new Timeouts(BRIEF, LONG, LONG, LONG);
        core.always(request -> true, refuse(ErrorCode.UNAVAILABLE));
        append("a").hasOutcome("not_written");
    }

    @Test
    void silenceUntilTheDeadlineIsUnknown() throws IOException {
        timeouts = new Timeouts(Duration.ofSeconds(2), LONG, LONG, LONG);
        core.always(Message.Append.class::isInstance, holdUntil(new CompletableFuture<>()));
        append("a").isProblem(504, "timeout", "may have been written").hasOutcome("unknown");
    }

    @Test
    void concurrentRequestsNeverShareAProducer() throws IOException {
        CompletableFuture<Void> commit = new CompletableFuture<>();
        core.always(Message.Append.class::isInstance, holdUntil(commit));
        List<Wire> writers = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            writers.add(connect()
                    .head("POST " + LOG, "Content-Type: text/plain", "Content-Length: 1")
                    .send("" + i));
        }
        eventually(() -> assertThat(core.values("log", 0)).hasSize(10));
        commit.complete(null);
        for (int i = 0; i < 10; i++) {
            int offset = writers.get(i).answer().json().at("/results/0/offset").asInt();
            assertThat(core.values("log", 0).get(offset)).isEqualTo("" + i);
        }
    }

    @Test
    void aRoutedAppendSaysWhichRecordsFailed() throws IOException {
        int broken = Partitioner.shard("a".getBytes(UTF_8), 4);
        int sound = Partitioner.shard("c".getBytes(UTF_8), 4);
        core.always(request -> request.log().shard() == broken, refuse(ErrorCode.DISK_FULL));

        Answer answer = post(ORDERS + "?key_field=k", JSON, "[{\"k\":\"a\"},{\"k\":\"c\"}]");

        answer.isProblem(503, "unavailable").hasOutcome("partial");
        assertThat(answer.json().get("results")).hasToString("""
                        [{"shard":%d,"error":{"code":"disk_full","outcome":"not_written"}},{"shard":%d,"offset":0}]""", broken, sound);
    }

    @Test
    void anAppendFollowsATopicThatWasCreatedAgainElsewhere() throws IOException {
        core.freezeRoute("log");
        core.delete("log");
        core.topic("log", 2);
        int shard = append("a").json().at("/results/0/shard").asInt();
        assertThat(core.values("log", shard)).containsExactly("a");

        core.freezeRoute("log");
        core.delete("log");
        append("b").isProblem(404, "topic_not_found").hasOutcome("not_written");
    }
}
