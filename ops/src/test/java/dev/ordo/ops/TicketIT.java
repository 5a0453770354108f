package dev.ordo.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.ordo.broker.Broker;
import dev.ordo.broker.BrokerConfig;
import dev.ordo.client.ClientOptions;
import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.process.LocalCluster;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.Secrets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script of the page on security, on a site of another origin whose first tickets soon expire. */
@Tag("browser")
@Tag("long")
class TicketIT {
    private static final String TOPIC = "shop.orders";
    private static final int BRIEF_TICKETS = 3;

    private static final String PAGE = """
            <!doctype html>
            <body><script>
              const show = records => records.forEach(record =>
                document.body.appendChild(document.createElement('p')).append(record.value));
              %s
              follow();
            </script>
            """;

    private final String adminToken = Secrets.draw();
    private final AtomicInteger tickets = new AtomicInteger();

    @TempDir
    Path home;

    @Test
    void theScriptGetsEveryRecordOnceWhileItsTicketsExpire() throws Exception {
        HttpServer site = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        site.start();
        String origin = "http://" + LocalCluster.HOST + ":" + site.getAddress().getPort();
        try (Broker broker = startBroker(origin);
                Ordo ordo = Ordo.connect(
                        broker.url().toString(), ClientOptions.defaults().withToken(adminToken));
                Chromium browser = new Chromium(home);
                Tab tab = browser.newTab()) {
            Topic topic = ordo.createTopic(TOPIC, TopicSpec.global());
            byte[] page = PAGE.formatted(script(broker)).getBytes(UTF_8);
            site.createContext("/", call -> answer(call, "text/html", page));
            site.createContext("/my-app/ticket", call -> answer(call, "application/json", ticket(ordo)));

            tab.open(origin);
            List<String> written = new ArrayList<>();
            tab.eventually(() -> {
                String value = "record " + written.size();
                topic.append(List.of(Event.of(value)));
                written.add(value);
                assertThat(tickets).hasValueGreaterThan(BRIEF_TICKETS);
            });

            tab.shows("p", written.toArray(String[]::new));
        } finally {
            site.stop(0);
        }
    }

    private static String script(Broker broker) throws IOException {
        String page = Files.readString(Path.of("../docs/security.md"));
        int start = page.indexOf('\n', page.indexOf("```js"));
        return page.substring(start, page.indexOf("```", start))
                .replace("https://a.example:7400", broker.url().toString());
    }

    private byte[] ticket(Ordo ordo) {
        Duration lifetime = tickets.incrementAndGet() <= BRIEF_TICKETS ? Duration.ofMillis(700) : Duration.ofHours(1);
        return Json.write(ordo.tokens().ticket(TOPIC, lifetime));
    }

    private static void answer(HttpExchange call, String type, byte[] body) throws IOException {
        try (call) {
            call.getResponseHeaders().set("Content-Type", type);
            call.sendResponseHeaders(200, body.length);
            call.getResponseBody().write(body);
        }
    }

    private Broker startBroker(String origin) throws Exception {
        Layout layout = Layout.onFreePorts(home, 1);
        Broker broker = Broker.start(BrokerConfig.builder(layout.directory(1))
                .adminTokenFile(Files.writeString(home.resolve("admin-token"), adminToken))
                .corsOrigins(List.of(origin))
                .listen(layout.address(1))
                .peerListen(layout.peerAddress(1))
                .journalBytes(16 << 20)
                .build());
        broker.ready().join();
        return broker;
    }
}
