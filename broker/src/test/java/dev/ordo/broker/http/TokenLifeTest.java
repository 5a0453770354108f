package dev.ordo.broker.http;

import static dev.ordo.protocol.Right.READ;
import static dev.ordo.protocol.Right.WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.http.Wire.Answer;
import dev.ordo.broker.security.AdminToken;
import dev.ordo.broker.security.Gate;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.TokenDescription;
import java.io.IOException;
import java.io.InputStream;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tokens and tickets from their making to their end, and what becomes of the requests that they let in. */
class TokenLifeTest extends SecuredFixture {
    private static final String EVENTS = "Accept: text/event-stream";
    private static final String LAST_CHUNK = "\r\n0\r\n\r\n";

    private final String app = tokens.add("app", "log", READ, WRITE);

    @Test
    void aSecretIsShownOnceAndItsTokenExpires() throws IOException {
        Answer made = create("{\"name\": \"brief\", \"rights\": [\"READ\"], \"expires_in\": \"1m\"}");
        String secret = made.text("secret");

        assertThat(made.headers()).containsEntry("cache-control", "no-store");
        assertThat(call("GET /v1/whoami", "Authorization: bearer  " + secret).text("name"))
                .isEqualTo("brief");
        assertThat(call("GET /v1/tokens", bearer(ADMIN)).body())
                .contains("brief")
                .doesNotContain(secret, Gate.hash(secret));
        nowMillis.addAndGet(60_000);
        Answer refusal = call("GET " + LOG, bearer(secret)).isProblem(401, "unauthenticated", "'brief' expired at");
        assertThat(refusal.text("reason")).isEqualTo("expired");
        assertThat(refusal.headers()).containsKey("www-authenticate");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"rights": ["read"]}                                  | 'name' is missing
            {"name": "_admin", "rights": ["read"]}                | not a token name
            {"name": "a"}                                         | 'rights' must list
            {"name": "a", "rights": [null]}                       | 'rights' must list
            {"name": "a", "rights": ["all"]}                      | one of admin, monitor, read, write
            {"name": "a", "rights": ["read"], "prefix": "log*"}   | no wildcard
            {"name": "a", "rights": ["read"], "prefixes": "log"}  | unknown field
            {"name": "a", "rights": ["read"], "expires_in": "0"}  | must lie between
            {"name": "a", "rights": ["read"], "secret": "1234"}   | 32 random bytes
            """, quoteCharacter = '`')
    void aBadRequestMakesNoToken(String body, String complaint) throws IOException {
        create(body).isProblem(400, "invalid_request", complaint).hasOutcome("not_written");

        assertThat(tokens.known().byHash()).hasSize(1);
    }

    @Test
    void anOpenBrokerMakesNoTokensAndIgnoresThoseItIsShown() throws IOException {
        gate = new Gate(null, tokens, InstantSource.system());

        create("{\"name\": \"a\", \"rights\": [\"admin\"]}").isProblem(409, "unsafe_operation", "--admin-token-file");
        assertThat(call("GET /v1/whoami", bearer("any")).text("secured")).isEqualTo("false");
        assertThat(get(LOG + "?ticket=" + ticket("{}")).values()).isEmpty();
    }

    @Test
    void aTokenThatThisBrokerHasYetToHearOfWaitsWithItsBody() throws IOException {
        CompletableFuture<Void> asked = new CompletableFuture<>();
        CompletableFuture<Void> caughtUp = new CompletableFuture<>();
        tokens.catchUp = () -> {
            asked.complete(null);
            return caughtUp;
        };
        Wire wire = connect()
                .head("GET /livez")
                .head("POST " + LOG, bearer("news"), "Content-Type: text/plain", "Content-Length: 5")
                .send("first");
        wire.answer();
        asked.join();

        tokens.create(Gate.hash("news"), new TokenDescription("news", List.of(WRITE), "", 0, null));
        caughtUp.complete(null);

        assertThat(wire.answer().status()).isEqualTo(200);
        assertThat(call("GET " + LOG, bearer(app)).values()).containsExactly("first");
    }

    @Test
    void withNoQuorumKnownTokensWorkAndOthersAreNotCalledWrong() throws IOException {
        tokens.caughtUp = false;
        tokens.loseQuorum();

        assertThat(post(LOG, TEXT, "a", bearer(app)).status()).isEqualTo(200);
        post(LOG, TEXT, "b", bearer("other")).isProblem(503, "unavailable").hasOutcome("not_written");
        assertThat(call("GET " + LOG, bearer("other"), EVENTS).body()).doesNotContain("problem");
    }

    @Test
    void aBrokerThatHasJustStartedFirstLearnsWhatWasRevoked() throws IOException {
        tokens.caughtUp = false;
        tokens.catchUp = () -> {
            tokens.revoke("app");
            return CompletableFuture.completedFuture(null);
        };

        call("GET " + LOG, bearer(app)).isProblem(401, "unauthenticated");
    }

    @Test
    void aRevocationEndsEveryKindOfReadBeforeItIsAnswered() throws Exception {
        InputStream events = follow("?ticket=" + ticket("{}"), EVENTS);
        InputStream lines = follow("?cursors=true", "Accept: " + NDJSON, bearer(app));
        Stream stream = new Stream(app);
        core.write("log", 0, "before");
        stream.send(new Message.Subscribe(core.log("log", 0), 0, 1 << 20));
        assertThat(stream.next()).isInstanceOf(Message.Records.class);
        Wire poll = connect().head("GET " + LOG + "?from=1&wait=60s", bearer(app));

        assertThat(call("DELETE /v1/tokens/app", bearer(ADMIN)).status()).isEqualTo(204);
        core.write("log", 0, "after");

        poll.answer().isProblem(401, "unauthenticated", "revoked");
        assertThat(new String(events.readAllBytes(), UTF_8))
                .contains("event: problem", "\"reason\":\"revoked\"")
                .doesNotContain("after")
                .endsWith(LAST_CHUNK);
        assertThat(new String(lines.readAllBytes(), UTF_8))
                .doesNotContain("after")
                .doesNotEndWith(LAST_CHUNK);
        assertThat(((Message.Failed) stream.next()).problem().detail()).contains("'app' has been revoked");
        stream.closed.join();
    }

    @Test
    void aWaitingPollIsToldOfTheRevocation() throws IOException {
        Wire poll = connect().head("GET " + LOG + "?wait=60s", bearer(app));
        eventually(() -> assertThat(core.waitingFetches()).isOne());

        tokens.revoke("app").join();

        assertThat(poll.answer().text("reason")).isEqualTo("revoked");
    }

    @Test
    void aBodyThatEndsAfterTheRevocationIsNotWritten() throws IOException {
        Wire wire = connect()
                .head(
                        "POST " + LOG,
                        bearer(app),
                        "Content-Type: text/plain",
                        "Content-Length: 4",
                        "Expect: 100-continue");
        assertThat(wire.answer().status()).isEqualTo(100);

        tokens.revoke("app").join();

        wire.send("late").answer().isProblem(401, "unauthenticated").hasOutcome("not_written");
        assertThat(core.count(Message.Append.class)).isZero();
    }

    @Test
    void aWriteThatIsUnderWayIsToldItsTrueOutcome() throws IOException {
        CompletableFuture<Void> commit = new CompletableFuture<>();
        core.once(Message.Append.class, FakeCore.holdUntil(commit));
        Wire wire = connect()
                .head("POST " + LOG, bearer(app), "Content-Type: text/plain", "Content-Length: 1")
                .send("a");
        eventually(() -> assertThat(core.count(Message.Append.class)).isOne());

        tokens.revoke("app").join();
        commit.complete(null);

        assertThat(wire.answer().status()).isEqualTo(200);
    }

    @Test
    void aNewAdminTokenEndsTheStreamsOfTheOld() throws Exception {
        Stream stream = new Stream(ADMIN);

        adminToken = new AdminToken("the-next-token-in-the-file");

        stream.closed.join();
        call("GET /v1/tokens", bearer(ADMIN)).isProblem(401, "unauthenticated");
    }

    @Test
    void aTicketReadsItsTopicAndDoesNothingElse() throws IOException {
        core.topic("log2", 1);
        String ticket = ticket("{}");
        String prolonged = ticket.replaceFirst("~", "~9");

        assertThat(ticket).doesNotContain(app, Gate.hash(app));
        assertThat(get(LOG + "?ticket=" + ticket).values()).isEmpty();
        get(LOG + "?ticket=" + prolonged).isProblem(401, "unauthenticated", "ticket");
        get(LOG + "?ticket=" + app).isProblem(401, "unauthenticated", "ticket");
        get("/v1/topics/log2/records?ticket=" + ticket).isProblem(401, "unauthenticated", "another topic");
        post(LOG + "?ticket=" + ticket, TEXT, "a").isProblem(401, "unauthenticated");
        post("/v1/topics/log/tickets", JSON, "{}", bearer(ticket)).isProblem(401, "unauthenticated");
        post("/v1/topics/log/tickets", JSON, "{\"expires_in\": \"2h\"}", bearer(app))
                .isProblem(400, "invalid_request", "1h");
    }

    @Test
    void aTicketDoesNotPassToANewTokenOfTheSameName() throws IOException {
        String ticket = ticket("{}");
        tokens.revoke("app").join();
        tokens.add("app", "", READ);

        get(LOG + "?ticket=" + ticket).isProblem(401, "unauthenticated", "revoked");
    }

    @Test
    void aStreamEndsWithItsTicket() throws Exception {
        InputStream events = follow("?ticket=" + ticket("{\"expires_in\": \"1m\"}"), EVENTS);

        nowMillis.addAndGet(60_000);

        assertThat(new String(events.readAllBytes(), UTF_8)).contains("event: problem", "ticket expired");
    }

    private Answer create(String body) throws IOException {
        return post("/v1/tokens", JSON, body, bearer(ADMIN));
    }

    private String ticket(String body) throws IOException {
        return post("/v1/topics/log/tickets", JSON, body, bearer(app)).text("ticket");
    }

    /** Returns once the stream has sent its head, with the chunks that follow until the connection ends. */
    private InputStream follow(String query, String... headers) throws IOException {
        Wire wire = connect()
                .send("GET %s%s HTTP/1.1\r\nConnection: close\r\n%s\r\n\r\n"
                        .formatted(LOG, query, String.join("\r\n", headers)));
        assertThat(wire.answer().status()).isEqualTo(200);
        return wire.input();
    }
}
