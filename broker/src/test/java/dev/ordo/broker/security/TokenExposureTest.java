package dev.ordo.broker.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.ordo.broker.TestCluster;
import dev.ordo.client.ClientOptions;
import dev.ordo.client.Event;
import dev.ordo.client.InvalidRequest;
import dev.ordo.client.Ordo;
import dev.ordo.client.TopicSpec;
import dev.ordo.client.transport.Access;
import dev.ordo.client.transport.AdminClient;
import dev.ordo.client.transport.BrokerUrl;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Problem;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where the SDK will not let its token go. */
class TokenExposureTest {
    private static final String TOKEN = TestAuthority.ADMIN;
    private static final ClientOptions OPTIONS = ClientOptions.defaults().withToken(TOKEN);

    /** Connecting sends nothing. */
    @Test
    void notInClearBeyondThisMachineUnlessAsked() {
        assertThatThrownBy(() -> Ordo.connect("http://127.0.0.1:1,http://127.0.0.1.invalid:1", OPTIONS))
                .isInstanceOf(InvalidRequest.class)
                .hasMessageContainingAll("in clear", "127.0.0.1.invalid");
        Ordo.connect("http://broker.invalid:1", OPTIONS.withTokenInClear()).close();
        Ordo.connect("https://broker.invalid:1,http://localhost:1,http://[::1]:1", OPTIONS)
                .close();
    }

    @Test
    void notIntoText() {
        assertThat(OPTIONS.toString()).doesNotContain(TOKEN);
        assertThatThrownBy(() -> OPTIONS.withToken(TOKEN + "\nX: y")).hasMessageNotContaining(TOKEN);
        assertThatThrownBy(() -> Ordo.connect("https://me:" + TOKEN + "@localhost:1"))
                .hasMessageNotContaining(TOKEN);
    }

    @Test
    void notToAnotherClusterAtAnAdvertisedUrl(@TempDir Path home) throws Exception {
        List<String> heard = new CopyOnWriteArrayList<>();
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        byte[] refusal = Problem.of(ErrorCode.UNAUTHENTICATED, "show a token")
                .with("cluster_id", UUID.randomUUID())
                .toJson();
        other.createContext("/", call -> {
            heard.add(call.getRequestURI() + " " + call.getRequestHeaders().get("Authorization"));
            call.sendResponseHeaders(401, refusal.length);
            call.getResponseBody().write(refusal);
            call.close();
        });
        other.start();
        String otherUrl = "http://127.0.0.1:" + other.getAddress().getPort();
        Path file = Files.writeString(home.resolve("token"), TOKEN, UTF_8);
        try (TestCluster cluster = new TestCluster(
                        home, 1, (id, broker) -> broker.adminTokenFile(file).advertise(otherUrl));
                Ordo ordo = Ordo.connect(cluster.url(1), OPTIONS)) {
            ordo.createTopic("t", TopicSpec.global()).append(List.of(Event.of("a")));
            List<BrokerUrl> given = BrokerUrl.parseAll(cluster.url(1));
            AdminClient requests =
                    new AdminClient(given, Duration.ofSeconds(30), new Access(given, TOKEN, null, false));
            requests.status();
            requests.learn(BrokerUrl.parseAll(otherUrl).get(0));

            cluster.stop(1);

            await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
                assertThatThrownBy(() -> requests.describe("t", Duration.ofMillis(200)))
                        .hasMessageContaining("no broker");
                assertThat(heard).contains("/v1/stream null", "/v1/cluster null");
            });
            assertThat(heard).noneMatch(call -> call.contains(TOKEN));
        } finally {
            other.stop(0);
        }
    }
}
