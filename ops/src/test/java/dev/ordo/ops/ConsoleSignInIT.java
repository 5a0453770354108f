package dev.ordo.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.Broker;
import dev.ordo.broker.BrokerConfig;
import dev.ordo.client.ClientOptions;
import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.TokenSpec;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.protocol.Right;
import dev.ordo.protocol.Secrets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console on a broker that needs tokens. */
@Tag("browser")
class ConsoleSignInIT {
    private final String adminToken = Secrets.draw();

    @TempDir
    Path home;

    @Test
    void itDoesWhatTheTokenAllowsUntilThatIsRevoked() throws Exception {
        try (Broker broker = startBroker();
                Ordo admin = Ordo.connect(
                        broker.url().toString(), ClientOptions.defaults().withToken(adminToken));
                Chromium browser = new Chromium(home);
                Tab tab = browser.newTab()) {
            admin.createTopic("payroll", TopicSpec.global());
            Topic news = admin.createTopic("news", TopicSpec.global());
            news.append(List.of(Event.of("rain")));
            String reader = admin.tokens()
                    .create("reader", TokenSpec.of(Right.READ).onPrefix("news"))
                    .secret();

            tab.open(broker.url() + "/#/topics");
            tab.shows("h1", "Sign in");
            tab.shows("[role=alert]");
            signIn(tab, "пароль");
            tab.says("[role=alert]", "not a token");
            signIn(tab, Secrets.draw());
            tab.says("[role=alert]", "no such token");
            tab.photograph("sign-in");

            signIn(tab, " " + reader + " ");
            tab.shows("tbody a", "news");
            tab.open(broker.url() + "/#/topics/news");
            tab.shows(".records td.value", "rain");
            tab.click("[aria-label=Append] button");
            tab.says("[role=alert]", "write");
            assertThat(news.tail().nextOffset()).isEqualTo(1);
            assertThat(tab.run("location.href + document.cookie + JSON.stringify(localStorage)")
                            .asText())
                    .doesNotContain(reader);

            admin.tokens().revoke("reader");
            tab.shows("h1", "Sign in");
            tab.says("[role=alert]", "revoked");
            tab.shows(".records");

            signIn(tab, adminToken);
            tab.shows(".records td.value", "rain");
            tab.click("#sign-out");
            tab.shows("h1", "Sign in");
        }
    }

    private static void signIn(Tab tab, String token) {
        tab.type("[name=token]", token);
        tab.press("Enter");
    }

    private Broker startBroker() throws Exception {
        Path tokenFile = Files.writeString(home.resolve("admin-token"), adminToken);
        Layout layout = Layout.onFreePorts(home, 1);
        Broker broker = Broker.start(BrokerConfig.builder(layout.directory(1))
                .adminTokenFile(tokenFile)
                .listen(layout.address(1))
                .peerListen(layout.peerAddress(1))
                .journalBytes(16 << 20)
                .build());
        broker.ready().join();
        return broker;
    }
}
