package dev.ordo.broker.security;

import static dev.ordo.protocol.Right.MONITOR;
import static dev.ordo.protocol.Right.READ;
import static dev.ordo.protocol.Right.WRITE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ordo.broker.TestCluster;
import dev.ordo.client.ClientOptions;
import dev.ordo.client.Consumer;
import dev.ordo.client.Event;
import dev.ordo.client.Forbidden;
import dev.ordo.client.From;
import dev.ordo.client.Ordo;
import dev.ordo.client.OrdoException;
import dev.ordo.client.Page;
import dev.ordo.client.Producer;
import dev.ordo.client.Reader;
import dev.ordo.client.TokenSpec;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.client.Unauthenticated;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.ResetTo;
import dev.ordo.protocol.Right;
import dev.ordo.protocol.Tls;
import dev.ordo.protocol.TokenDescription;
import io.netty.pkitesting.X509Bundle;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three brokers with TLS on both ports, and tokens. */
class SecuredClusterTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    static Path home;

    private static TestAuthority files;
    private static TestCluster cluster;
    private static HttpClient http;
    private static Ordo admin;

    @BeforeAll
    static void start() throws Exception {
        files = new TestAuthority(home.resolve("secrets"));
        cluster = new TestCluster(home, 3, (id, broker) -> broker.security(files.settings()));
        http = HttpClient.newBuilder().sslContext(trust()).build();
        admin = connect(TestAuthority.ADMIN);
    }

    @AfterAll
    static void stop() {
        admin.close();
        cluster.close();
    }

    @Test
    void aTokenWorksOnEveryBrokerAtOnceAndOnNoneOnceRevoked() {
        for (int round = 0; round < 5; round++) {
            String secret = token("turnover", "", MONITOR);
            assertThat(cluster.ids())
                    .allMatch(id -> get(id, "/v1/whoami", secret).statusCode() == 200);

            admin.tokens().revoke("turnover");
            assertThat(cluster.ids())
                    .allMatch(id -> get(id, "/v1/whoami", secret).statusCode() == 401);
        }
    }

    @Test
    void theSdkDoesWhatItsTokenAllowsAndNoMore() {
        admin.createTopic("shop.orders", TopicSpec.sharded(3)).alter(TopicSpec.sharded(3));
        admin.createTopic("payroll", TopicSpec.global());
        byte[] large = new byte[3 << 20];
        try (Ordo writer = connect(token("till", "shop.", WRITE));
                Ordo reader = connect(token("billing", "shop.", READ))) {
            try (Producer producer = writer.topic("shop.orders").producer()) {
                producer.send(Event.of(large));
            }
            try (Consumer consumer = reader.topic("shop.orders").join("billing")) {
                Page page = await().atMost(PATIENCE)
                        .pollInSameThread()
                        .until(() -> consumer.poll(Duration.ofSeconds(1)), polled -> !polled.isEmpty());
                assertThat(page.entries().get(0).value()).isEqualTo(large);
                consumer.commit(page);
            }

            assertThat(reader.listTopics()).extracting("name").containsExactly("shop.orders");
            assertThatThrownBy(() -> reader.topic("payroll")).isInstanceOf(Forbidden.class);
            assertThatThrownBy(() -> reader.topic("shop.orders").append(List.of(Event.of("k", "v"))))
                    .isInstanceOfSatisfying(
                            Forbidden.class,
                            refusal -> assertThat(refusal.outcome()).isEqualTo(Outcome.NOT_WRITTEN));
            assertThatThrownBy(() ->
                            writer.topic("shop.orders").read(From.earliest()).poll(PATIENCE))
                    .isInstanceOf(Forbidden.class);
        }
    }

    @Test
    void aRevocationEndsTheSdksReaderAndItsWrites() {
        Topic topic = admin.createTopic("feed", TopicSpec.global());
        try (Ordo app = connect(token("leaked", "feed", READ, WRITE))) {
            Topic feed = app.topic("feed");
            feed.append(List.of(Event.of("before")));
            Reader reader = feed.read(From.earliest());
            assertThat(reader.poll(PATIENCE).entries()).hasSize(1);

            admin.tokens().revoke("leaked");
            topic.append(List.of(Event.of("after")));

            assertThatThrownBy(() -> reader.poll(PATIENCE)).isInstanceOf(Unauthenticated.class);
            assertThatThrownBy(() -> feed.append(List.of(Event.of("refused"))))
                    .isInstanceOfSatisfying(
                            OrdoException.class,
                            refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.UNAUTHENTICATED));
            assertThatThrownBy(() -> app.deleteTopic("feed"))
                    .isInstanceOf(Unauthenticated.class)
                    .hasMessageContaining("no such token");
            assertThat(topic.tail().nextOffset()).isEqualTo(2);
        }
    }

    @Test
    void statusAndMetricsNameNoTopicBeyondThePrefix() {
        Topic hidden = admin.createTopic("mergers", TopicSpec.global());
        hidden.append(List.of(Event.of("a")));
        hidden.group("lawyers").reset(ResetTo.earliest());
        String weak = token("scraper", "public.", MONITOR);

        await().atMost(PATIENCE).until(() -> overview(TestAuthority.ADMIN).contains("lawyers"));
        assertThat(overview(weak))
                .contains("ordo_tls_certificate_expiry_timestamp_seconds")
                .doesNotContain("mergers", "lawyers");
    }

    @Test
    void aTicketHoldsOnEveryBroker() {
        admin.createTopic("ticker", TopicSpec.global());
        String ticket = admin.tokens().ticket("ticker", Duration.ofMinutes(10)).ticket();

        assertThat(cluster.ids())
                .allMatch(id -> get(id, "/v1/topics/ticker/records?ticket=" + ticket, "none")
                                .statusCode()
                        == 200);
    }

    @Test
    void namesAreUniqueAndOnlyAHashIsStored() throws Exception {
        String secret = token("unique", "", READ);

        assertThatThrownBy(() -> token("unique", "", READ)).hasMessageContaining("already");
        assertThatThrownBy(() -> admin.tokens().revoke("never-made")).hasMessageContaining("no token of that name");
        assertThat(admin.tokens().list()).extracting(TokenDescription::name).containsOnlyOnce("unique");
        StringBuilder stored = new StringBuilder();
        for (int id : cluster.ids()) {
            try (Stream<Path> journal = Files.list(cluster.directory(id).resolve("journal"))) {
                for (Path file : journal.toList()) {
                    stored.append(Files.readString(file, ISO_8859_1));
                }
            }
        }
        assertThat(stored.indexOf(Gate.hash(secret))).isNotNegative();
        assertThat(stored.indexOf(secret)).isNegative();
    }

    @Test
    void aClientIsToldWhatIsWrongWithItsTls() throws Exception {
        ClientOptions stranger = options("any").withCa(new TestAuthority(home.resolve("other")).ca);

        fails(url(1), stranger, "not from an authority that this client trusts");
        fails(url(1).replace("127.0.0.1", "localhost"), options("any"), "is not for the name 'localhost'");
        fails(cluster.url(1), options("any"), "speaks TLS; write " + url(1));
    }

    @Test
    void aClientIsToldOfAnExpiredCertificateAndOfAPortWithNoTls() throws Exception {
        Instant now = Instant.now();
        X509Bundle expired = TestAuthority.broker()
                .notBefore(now.minusSeconds(120))
                .notAfter(now.minusSeconds(60))
                .buildIssuedBy(files.root);
        HttpServerOptions stale = new HttpServerOptions()
                .setSsl(true)
                .setKeyCertOptions(KeyCertOptions.wrap(expired.toKeyManagerFactory()));
        Vertx vertx = Vertx.vertx();
        try {
            fails(serve(vertx, stale), options("any"), "has expired");
            fails(serve(vertx, new HttpServerOptions()), options("any"), "does not speak TLS");
        } finally {
            vertx.close().await();
        }
    }

    @Test
    void aNewCertificateIsPresentedWithoutARestart() throws Exception {
        X509Bundle next = TestAuthority.broker().buildIssuedBy(files.root);

        files.install(next);

        for (int id : cluster.ids()) {
            // Several in a row, since connections go to the event loops in turn.
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(List.of(presentedBy(id), presentedBy(id), presentedBy(id)))
                            .containsOnly(next.getCertificate()));
        }
        assertThat(admin.tokens().whoAmI().secured()).isTrue();
    }

    @Test
    @Tag("long")
    void aFileThatCannotBeLoadedShowsInHealthUntilItIsMended() throws Exception {
        String complaint = "Brokers 1, 2, 3 have a certificate or token file";
        String key = Files.readString(files.key);
        try {
            Files.writeString(files.key, "damaged");
            await().atMost(PATIENCE)
                    .until(() ->
                            get(1, "/v1/cluster", TestAuthority.ADMIN).body().contains(complaint));
        } finally {
            Files.writeString(files.key, key);
        }
        await().atMost(PATIENCE)
                .until(() -> !get(1, "/v1/cluster", TestAuthority.ADMIN).body().contains("token file"));
    }

    @Test
    @Tag("long")
    void withNoQuorumKnownTokensWorkEvenAfterARestartAndOthersGet503() {
        String known = token("steady", "", MONITOR);
        String revoked = token("missed", "", MONITOR);
        assertThat(get(3, "/v1/whoami", revoked).statusCode()).isEqualTo(200);
        cluster.stop(3);
        admin.tokens().revoke("missed");
        assertThat(get(1, "/v1/whoami", known).statusCode()).isEqualTo(200);
        cluster.stop(2);
        try {
            assertThat(get(1, "/v1/whoami", known).statusCode()).isEqualTo(200);
            assertThat(get(1, "/v1/whoami", "unheard-of").statusCode()).isEqualTo(503);
            cluster.stop(1);
            cluster.start(1);
            await().atMost(PATIENCE)
                    .ignoreExceptions()
                    .until(() -> get(1, "/v1/whoami", known).statusCode() == 200);
        } finally {
            cluster.start(2);
            cluster.start(3);
            cluster.awaitReady();
        }
        assertThat(get(3, "/v1/whoami", revoked).statusCode()).isEqualTo(401);
    }

    private static String overview(String token) {
        return cluster.ids().stream()
                .flatMap(id -> Stream.of("/v1/cluster", "/metrics")
                        .map(path -> get(id, path, token).body()))
                .collect(Collectors.joining());
    }

    private static String token(String name, String prefix, Right... rights) {
        return admin.tokens()
                .create(name, TokenSpec.of(rights).onPrefix(prefix))
                .secret();
    }

    private static ClientOptions options(String token) {
        return ClientOptions.from(Map.of("ORDO_TOKEN", token, "ORDO_CA", files.ca.toString()));
    }

    private static Ordo connect(String token) {
        return Ordo.connect(url(1), options(token));
    }

    private static String url(int id) {
        return "https://127.0.0.1:" + cluster.port(id);
    }

    private static String serve(Vertx vertx, HttpServerOptions options) {
        return "https://127.0.0.1:"
                + vertx.createHttpServer(options)
                        .requestHandler(request -> request.response().end())
                        .listen(0, "127.0.0.1")
                        .await()
                        .actualPort();
    }

    private static void fails(String url, ClientOptions options, String words) {
        try (Ordo ordo = Ordo.connect(url, options)) {
            assertThatThrownBy(ordo::listTopics).hasMessageContaining(words);
        }
    }

    private static HttpResponse<String> get(int id, String path, String token) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url(id) + path))
                .header("Authorization", "Bearer " + token)
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    }

    /** In a context of its own, which has no session to resume. */
    private static Certificate presentedBy(int id) throws Exception {
        try (SSLSocket socket = (SSLSocket) trust().getSocketFactory().createSocket("127.0.0.1", cluster.port(id))) {
            return socket.getSession().getPeerCertificates()[0];
        }
    }

    private static SSLContext trust() throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, Tls.trusting(List.of(files.root.getCertificate())).getTrustManagers(), null);
        return context;
    }
}
