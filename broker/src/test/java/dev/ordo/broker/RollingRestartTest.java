package dev.ordo.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ordo.client.Ordo;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class RollingRestartTest {
    private static final int BROKERS = 4;

    @Test
    @Tag("long")
    void clientsSeeNothingWorseThanAClosedConnection(@TempDir Path data) {
        try (TestCluster cluster = new TestCluster(data, BROKERS);
                Ordo ordo = cluster.connect()) {
            Topic plain = ordo.createTopic("http", TopicSpec.sharded(8));
            List<Ledger> ledgers = List.of(
                    Ledger.bySdk(ordo.createTopic("sharded", TopicSpec.sharded(8))),
                    Ledger.bySdk(ordo.createTopic("global", TopicSpec.global(3))),
                    new Ledger(plain, number -> appendAndRead(cluster, number)));

            for (int id : cluster.ids()) {
                cluster.stop(id);
                ledgers.forEach(Ledger::awaitProgress);
                cluster.start(id);
                cluster.awaitReady();
                await().atMost(Duration.ofSeconds(60))
                        .until(() -> ordo.clusterStatus().healthy());
                ledgers.forEach(Ledger::awaitProgress);
            }

            ledgers.forEach(Ledger::assertNothingIsLostOrRepeated);
        }
    }

    private static void appendAndRead(TestCluster cluster, int number) {
        send(
                cluster,
                number,
                "POST",
                "/v1/topics/http/records?key=k" + number,
                "#" + number,
                "Idempotency-Key",
                "i" + number);
        send(cluster, number, "GET", "/v1/topics/http/records?last=1", "");
    }

    /** Goes to the next broker when a connection is refused or closed, and heeds no probe. */
    private static void send(
            TestCluster cluster, int turn, String method, String path, String body, String... headers) {
        for (int attempt = turn; ; attempt++) {
            try {
                HttpResponse<String> response = cluster.send(1 + attempt % BROKERS, method, path, body, headers);
                assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
                return;
            } catch (CompletionException e) {
                assertThat(e).hasCauseInstanceOf(IOException.class);
            }
        }
    }
}
