package dev.ordo.ops;

import static dev.ordo.ops.Launched.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.process.LocalCluster;
import dev.ordo.ops.process.LocalCluster.Layout;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A page of another origin follows a topic with a plain {@code EventSource}, in headless Chromium. */
@Tag("browser")
class BrowserIT {
    /** It reports, in order, all that it is given, and has no code that reconnects or that drops repeats. */
    private static final String PAGE = """
            <!doctype html>
            <script>
              let reported = Promise.resolve();
              const report = body => reported = reported.then(() => fetch('/', {method: 'POST', body}));
              const source = new EventSource(decodeURIComponent(location.hash.slice(1)));
              source.addEventListener('message', () => report('following'), {once: true});
              source.onmessage = event => JSON.parse(event.data).records.forEach(record => report(record.value));
              source.addEventListener('problem', event => report(JSON.parse(event.data).code));
            </script>
            """;

    private final List<String> reported = new CopyOnWriteArrayList<>();
    private final List<String> expected = new ArrayList<>(List.of("following"));

    @TempDir
    Path home;

    @Test
    void anEventSourceGetsThroughFailuresWithNoGapOrRepeat() throws Exception {
        HttpServer site = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        site.createContext("/", this::serve);
        site.start();
        String origin = "http://" + LocalCluster.HOST + ":" + site.getAddress().getPort();
        Layout layout = Layout.onFreePorts(home, 3);
        Consumer<String> brokerOutput = System.err::println;
        try (LocalCluster cluster = new LocalCluster(layout, List.of(Launched.QUICK_JVM), brokerOutput)) {
            cluster.addSetting("--cors-origins=" + origin);
            cluster.start();
            try (Ordo ordo = Ordo.connect(layout.urls())) {
                Topic topic = ordo.createTopic("news", TopicSpec.global());
                topic.append(List.of(Event.of("before the page")));
                int leader = await().atMost(PATIENCE)
                        .until(() -> topic.describe().placement().get(0).leader(), Objects::nonNull);
                int own = leader % 3 + 1;
                String stream = layout.url(own) + "/v1/topics/news/records?from=latest";

                try (Chromium browser = new Chromium(home)) {
                    browser.newTab().open(origin + "/#" + stream);
                    awaitReports();
                    for (Runnable fault : List.<Runnable>of(
                            () -> cluster.broker(leader).kill(),
                            () -> cluster.broker(own).stop().join(),
                            () -> cluster.broker(own).kill())) {
                        writeThrough(topic, fault);
                        cluster.start();
                        awaitReports();
                    }

                    ordo.deleteTopic("news");
                    expected.add("topic_not_found");
                    awaitReports();
                }
            }
        } finally {
            site.stop(0);
        }
    }

    /** Appends before the fault, while it strikes, and after it. */
    private void writeThrough(Topic topic, Runnable fault) {
        write(topic, 20);
        CompletableFuture<Void> striking = CompletableFuture.runAsync(fault);
        for (int i = 0; i < 200 && !striking.isDone(); i++) {
            write(topic, 1);
        }
        striking.join();
        write(topic, 20);
    }

    private void write(Topic topic, int records) {
        for (int i = 0; i < records; i++) {
            String value = "record " + expected.size() + " \u2028 東京";
            topic.append(List.of(Event.of(value)));
            expected.add(value);
        }
    }

    private void awaitReports() {
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(10)).until(() -> reported.size() >= expected.size());
        assertThat(reported).isEqualTo(expected);
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (exchange.getRequestMethod().equals("POST")) {
                reported.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
                exchange.sendResponseHeaders(204, -1);
            } else {
                exchange.getResponseHeaders().set("Content-Type", "text/html");
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(PAGE.getBytes(UTF_8));
            }
        }
    }
}
