package dev.ordo.broker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.Ordo;
import dev.ordo.client.Reader;
import dev.ordo.client.TopicSpec;
import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What clients and operators see of damaged files. */
@Timeout(120)
class DamageTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final List<String> VALUES =
            IntStream.range(0, 10).mapToObj(i -> "record-" + i).toList();

    @TempDir
    Path data;

    private TestCluster cluster;
    private Ordo ordo;

    @AfterEach
    void stop() {
        ordo.close();
        cluster.close();
    }

    @Test
    void aReaderNoticesNothingThoughEveryReplicaIsDamagedSomewhere() throws IOException {
        startWithLedger(3);
        for (int broker = 1; broker <= 3; broker++) {
            assertThat(metric(broker, "ordo_damage_found_total{part=\"records\"}"))
                    .isZero();
            cluster.stop(broker);
            rot(broker, "record-" + broker);
            cluster.start(broker);
            cluster.awaitReady();
        }

        assertThat(read("ledger")).isEqualTo(VALUES);
        await().atMost(PATIENCE)
                .until(() -> IntStream.rangeClosed(1, 3)
                        .anyMatch(broker -> metric(broker, "ordo_damage_repaired_total{part=\"records\"}") == 1));
    }

    @Test
    void withNoGoodCopyTheErrorNamesTheRangeAndTheRestIsServed() throws IOException {
        startWithLedger(1);
        cluster.stop(1);
        rot(1, "record-4");
        rot(1, "record-5");
        cluster.start(1);
        cluster.awaitReady();

        HttpResponse<String> refusal = cluster.get(1, "/v1/topics/ledger/records?from=5");
        assertThat(refusal.statusCode()).isEqualTo(500);
        assertThat(refusal.body())
                .contains("shard 0 of topic 'ledger'", "offsets 4 to 5", "\"retriable\":false", "\"next_offset\":6")
                .doesNotContain(data.getFileName().toString());
        assertThatThrownBy(() -> read("ledger")).hasMessageContaining("offsets 4 to 5");
        assertThat(cluster.get(1, "/v1/topics/ledger/records?from=0&limit=4").body())
                .contains("record-0", "record-3");
        assertThat(cluster.get(1, "/v1/topics/ledger/records?from=6").body()).contains("record-6", "record-9");
        assertThat(metric(1, "ordo_damage_lost_ranges")).isEqualTo(1);
        assertThat(ordo.topic("ledger").append(List.of(Event.of("more")))).isNotNull();
    }

    @Test
    void aBrokerGetsTheCheckpointsOfItsMetadataAndItsShardFromItsPeers() throws IOException {
        startWithLedger(3);
        cluster.stop(3);
        flip(folder(3, "metadata-").resolve("checkpoint"), 20);
        flip(folder(3, "shard-").resolve("checkpoint"), 20);
        ordo.createTopic("later", TopicSpec.global());

        cluster.start(3);
        cluster.awaitReady();
        await().atMost(PATIENCE).until(() -> metric(3, "ordo_replicas") == 3);
        assertThat(metric(3, "ordo_damage_repaired_total{part=\"checkpoint\"}")).isEqualTo(2);
        cluster.stop(1);
        ordo.topic("ledger").append(List.of(Event.of("more")));
        assertThat(read("ledger")).startsWith(VALUES.toArray(String[]::new)).hasSize(11);
    }

    @Test
    void aReplicaThatNoPeerCanRepairKeepsNoOtherFromWorking() throws IOException {
        startWithLedger(1);
        cluster.stop(1);
        flip(folder(1, "shard-").resolve("checkpoint"), 20);
        cluster.start(1);
        cluster.awaitReady();

        ordo.createTopic("other", TopicSpec.global()).append(List.of(Event.of("fine")));
        assertThat(read("other")).containsExactly("fine");
        assertThat(metric(1, "ordo_damage_closed_replicas")).isEqualTo(1);
    }

    private void startWithLedger(int brokers) {
        cluster = new TestCluster(data, brokers);
        ordo = cluster.connect();
        ordo.createTopic("ledger", TopicSpec.global());
        VALUES.forEach(value -> ordo.topic("ledger").append(List.of(Event.of(value))));
        // A follower hears of the last commit only with the next message.
        await().atMost(PATIENCE).ignoreExceptions().untilAsserted(() -> {
            for (int broker = 1; broker <= brokers; broker++) {
                assertThat(contentOf(segment(broker))).contains("record-9");
            }
        });
    }

    private List<String> read(String topic) {
        List<String> values = new ArrayList<>();
        try (Reader reader = ordo.topic(topic).read(From.earliest())) {
            reader.untilTail().forEach(entry -> values.add(entry.valueAsString()));
        }
        return values;
    }

    private double metric(int broker, String name) {
        return cluster.get(broker, "/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(name + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
                .findFirst()
                .orElseThrow();
    }

    private Path folder(int broker, String prefix) {
        Path replicas = cluster.directory(broker).resolve("replicas");
        return replicas.resolve(Disk.list(replicas).stream()
                .filter(name -> name.startsWith(prefix))
                .findFirst()
                .orElseThrow());
    }

    private Path segment(int broker) {
        return folder(broker, "shard-").resolve("segments/0000000001/19700101F.cq4");
    }

    private void rot(int broker, String value) throws IOException {
        flip(segment(broker), contentOf(segment(broker)).indexOf(value));
    }

    private static String contentOf(Path file) throws IOException {
        return ISO_8859_1.decode(Disk.read(file, 0, 64 << 10)).toString();
    }

    private static void flip(Path path, int position) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(position);
            int old = file.read();
            file.seek(position);
            file.write(old ^ 1);
        }
    }
}
