package dev.ordo.broker.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.broker.http.Wire.Answer;
import dev.ordo.broker.http.exchange.Timeouts;
import dev.ordo.protocol.Message;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FrontEndTest extends FrontEndFixture {
    @Test
    void aTopicIsCreatedDescribedAndDeleted() throws IOException {
        assertThat(put("/v1/topics/new", "{\"shards\": 3}").status()).isEqualTo(201);
        assertThat(put("/v1/topics/new", "{\"shards\": 3}").status()).isEqualTo(200);
        put("/v1/topics/new", "{\"shards\": 5}").isProblem(409, "topic_exists").hasOutcome("not_written");
        assertThat(get("/v1/topics/new").text("ordering")).isEqualTo("sharded");
        assertThat(call("DELETE /v1/topics/new").status()).isEqualTo(204);
        get("/v1/topics/new").isProblem(404, "topic_not_found");
        assertThat(call("PUT /v1/topics/bare").status()).isEqualTo(201);
    }

    @Test
    void topicsAreListedInPages() throws IOException {
        Answer first = get("/v1/topics?limit=1");
        Answer second = get("/v1/topics?limit=1&cursor=" + first.text("cursor"));
        assertThat(first.json().findValuesAsText("name")).containsExactly("log");
        assertThat(second.json().findValuesAsText("name")).containsExactly("orders");
        assertThat(second.json().has("cursor")).isFalse();
    }

    @Test
    void aMisspeltSettingCreatesNothing() throws IOException {
        put("/v1/topics/new", "{\"shard\": 3}").isProblem(400, "invalid_request", "'shard'");
        get("/v1/topics/new").isProblem(404, "topic_not_found");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DELETE /v1/topics/log", "PUT /v1/topics/log", "POST /v1/topics/log/trim"})
    void noWriteIgnoresAPrecondition(String request) throws IOException {
        call(request, "If-Match: \"x\"")
                .isProblem(400, "invalid_request", "If-Match")
                .hasOutcome("not_written");
        assertThat(call("GET /v1/topics/log", "If-None-Match: *").status()).isEqualTo(200);
    }

    @Test
    void workThatAStoppingBrokerTurnsAwayIsPassingTrouble() throws IOException {
        core.once(Message.Tail.class, attempt -> CompletableFuture.failedFuture(new RejectedExecutionException()));

        get("/v1/topics/log/tail").isProblem(503, "unavailable", "stopping");
    }

    @Test
    void aDeleteThatMeetsNoQuorumHasAnUnknownOutcome() throws IOException {
        core.formed = false;
        call("DELETE /v1/topics/log").isProblem(503, "unavailable").hasOutcome("unknown");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            GET /v1/nothing                        | 404 | not_found          | /v1/topics/{topic}/records
            DELETE /v1/topics/log/shards/..        | 404 | not_found          | nothing at
            GET /v1/topics/a%zz                    | 400 | invalid_request    | hex digits
            GET /v1/topics?cursor=%                | 400 | invalid_request    | %25
            GET /v1/topics/a%2Fb                   | 400 | invalid_request    | 'a/b' is not a topic name
            GET /v1/topics//records                | 400 | invalid_request    | '' is not a topic name
            GET /v1/topics/log?verbose             | 400 | invalid_request    | 'verbose'
            GET /v1/topics?limit=1&limit=2         | 400 | invalid_request    | 'limit' is repeated
            POST /v1/topics/log                    | 405 | method_not_allowed | GET, PUT, PATCH, DELETE
            GET /v1/topics/orders/shards/x/tail    | 400 | invalid_request    | 'x' is not a shard
            GET /v1/topics/orders/shards/4/tail    | 404 | shard_not_found    | 0 to 3
            GET /v1/topics/log/shards/0/tail       | 404 | shard_not_found    | global
            GET /v1/stream                         | 400 | invalid_request    | WebSocket
            """)
    void aWrongRequestGetsAProblemThatNamesItsCause(String request, int status, String code, String cause)
            throws IOException {
        call(request).isProblem(status, code, cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hello\r\n\r\n", "POST /v1/topics/log/records HTTP/1.1\r\nContent-Length: x\r\n\r\n"})
    void malformedHttpGetsAProblemAndAClosedConnection(String bytes) throws IOException {
        Wire wire = connect().send(bytes);
        wire.answer().isProblem(400, "invalid_request", "HTTP");
        assertThat(wire.endsNext()).isTrue();
    }

    @Test
    void anEndlessRequestLineIsTooLarge() throws IOException {
        get(LOG + "?cursor=" + "x".repeat(17_000)).isProblem(413, "too_large", "16KiB");
    }

    @Test
    void probesNeedNoHostAndReadinessFollowsTheBroker() throws IOException {
        assertThat(connect().send("GET /livez HTTP/1.1\r\n\r\n").answer().status())
                .isEqualTo(200);
        assertThat(call("GET /readyz", "Host: pod-7.test").status()).isEqualTo(200);
        core.ready = false;
        assertThat(get("/readyz").isProblem(503, "unavailable").headers()).containsKey("retry-after");
        assertThat(get("/v1/cluster").text("cluster_id")).isEqualTo(FakeCore.CLUSTER_ID.toString());
    }

    @Test
    void metricLabelsHoldNothingThatAClientChose() throws IOException {
        get("/v1/topics/secret/tail");
        call("BREW /secret");
        assertThat(get("/metrics").body())
                .contains(
                        "ordo_http_requests_seconds_count{method=\"GET\",route=\"/v1/topics/{topic}/tail\",status=\"404\"} 1")
                .contains("method=\"other\",route=\"unmatched\"")
                .doesNotContain("secret", "BREW");
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "LOCALHOST:1", "127.0.0.1:7400", "[::1]:7400", "ordo.test:80", "a.localhost"})
    void theBrokerAnswersToItsOwnNames(String host) throws IOException {
        Answer answer = call("GET /v1/topics", "Host: " + host, "Origin: http://" + host);
        assertThat(answer.status()).isEqualTo(200);
        assertThat(answer.headers()).doesNotContainKey("access-control-allow-origin");
    }

    @Test
    void aPageOnAnotherSiteWritesNothing() throws IOException {
        for (String origin : List.of("https://other.test", "null", "http://localhost:1")) {
            Answer answer = post(LOG, TEXT, "x", "Origin: " + origin).isProblem(403, "forbidden", "--cors-origins");
            assertThat(answer.headers()).doesNotContainKey("access-control-allow-origin");
        }
        post(LOG, TEXT, "x", "Host: localhost.other.test", "Origin: http://localhost.other.test")
                .isProblem(403, "forbidden", "--allowed-hosts");
        assertThat(core.received).isEmpty();
    }

    @Test
    void aConfiguredOriginGetsItsPreflightAndItsAnswer() throws IOException {
        Answer preflight = call("OPTIONS " + LOG, "Origin: https://app.test", "Access-Control-Request-Method: POST");
        assertThat(preflight.headers())
                .containsEntry("access-control-allow-origin", "https://app.test")
                .containsEntry("access-control-allow-methods", "GET, POST");
        assertThat(post(LOG, TEXT, "x", "Origin: https://app.test").headers())
                .containsEntry("access-control-allow-origin", "https://app.test");
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrder() throws IOException {
        core.write("log", 0, "x".repeat(4_000_000));
        Wire wire = connect().head("GET " + LOG).head("GET " + LOG);
        wire.head("POST " + LOG, "Content-Type: text/plain", "Content-Length: 1")
                .send("y");
        wire.head("GET " + LOG + "?from=1");
        assertThat(wire.answer().values()).hasSize(1);
        assertThat(wire.answer().values()).hasSize(1);
        assertThat(wire.answer().body()).contains("\"offset\":1");
        assertThat(wire.answer().values()).containsExactly("y");
    }

    @Test
    void aConnectionThatNeverFinishesItsHeadIsDropped() throws IOException {
        timeouts = new Timeouts(LONG, LONG, LONG, BRIEF);
        assertThat(connect().send("GET /livez HTTP/1.1\r\nHo").endsNext()).isTrue();
    }

    @Test
    void aReaderThatNeverReadsIsDroppedWithItsPage() throws IOException {
        timeouts = new Timeouts(LONG, LONG, LONG, Duration.ofSeconds(1));
        for (int i = 0; i < 4; i++) {
            core.write("log", 0, "x".repeat(4_000_000));
        }
        connect().head("GET " + LOG + "?max_bytes=16MiB");
        eventually(() -> assertThat(core.count(Message.Fetch.class)).isEqualTo(4));
        eventually(
                () -> assertThat(budgets.connections().used() + budgets.reads().used())
                        .isZero());
    }

    @Test
    void aPortInUseFailsTheStart() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            FrontEndOptions options = new FrontEndOptions(
                    1, taken.getInetAddress().getHostAddress(), taken.getLocalPort(), 1, List.of(), List.of());
            assertThatThrownBy(FrontEnd.start(vertx, options, backend(), null)::join)
                    .hasCauseInstanceOf(BindException.class);
        }
    }
}
