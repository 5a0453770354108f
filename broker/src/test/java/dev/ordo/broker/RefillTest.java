package dev.ordo.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ordo.client.Entry;
import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.Ordo;
import dev.ordo.client.Reader;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A broker that has forgotten something comes back as a new incarnation, with no operator. */
@Timeout(120)
class RefillTest {
    @TempDir
    Path data;

    private TestCluster cluster;
    private Ordo ordo;
    private Topic topic;
    private final List<String> acknowledged = new ArrayList<>();

    @AfterEach
    void stop() {
        ordo.close();
        cluster.close();
    }

    @Test
    void everyBrokerInTurnCanLoseItsDisk() {
        found(3);
        for (int broker = 1; broker <= 3; broker++) {
            cluster.stop(broker);
            Disk.deleteTree(cluster.directory(broker));
            append(100);
            cluster.start(broker);
            awaitHealth();
        }

        assertThatNothingIsLost();
    }

    @Test
    void aBrokerWithARottenJournalSetsItsDataAsideAndIsRefilled() throws IOException {
        found(3);
        cluster.stop(2);
        rotJournal(2);

        cluster.start(2);
        awaitHealth();

        assertThat(setAside(2).resolve("replicas")).isNotEmptyDirectory();
        cluster.stop(1);
        append(1);
        assertThatNothingIsLost();
    }

    @Test
    void aDirectoryRestoredFromABackupJoinsAsANewIncarnation() throws IOException {
        found(3);
        cluster.stop(3);
        Path backup = data.resolve("backup");
        copy(cluster.directory(3), backup);
        cluster.start(3);
        append(10);
        awaitHealth();
        cluster.stop(3);
        Disk.deleteTree(cluster.directory(3));
        Files.move(backup, cluster.directory(3));

        cluster.start(3);
        awaitHealth();

        assertThat(setAside(3)).isDirectory();
        cluster.stop(1);
        append(1);
        assertThatNothingIsLost();
    }

    @Test
    void aShardThatWasOnlyOnTheLostDiskIsReportedAndCanBeDeleted() {
        found(3);
        int holder = ordo.createTopic("single", TopicSpec.global().withReplicas(1))
                .describe()
                .placement()
                .get(0)
                .replicas()
                .get(0);
        cluster.stop(holder);
        Disk.deleteTree(cluster.directory(holder));
        cluster.start(holder);
        cluster.awaitReady();

        assertThat(cluster.get(holder, "/v1/cluster").body())
                .contains("lost with the disks of their brokers: single/0");
        ordo.deleteTopic("single");
        awaitHealth();
    }

    @Test
    void aBrokerWithNoPeersRefusesToStartOnARottenJournalAndMovesNothing() throws IOException {
        found(1);
        cluster.stop(1);
        rotJournal(1);

        assertThatThrownBy(() -> cluster.start(1))
                .isInstanceOf(StartupException.class)
                .hasMessageContainingAll("journal is damaged", "ordo storage recover");
        assertThat(cluster.directory(1).toFile().list()).noneMatch(name -> name.startsWith("set-aside"));
    }

    private void found(int brokers) {
        cluster = new TestCluster(data, brokers);
        ordo = cluster.connect();
        topic = ordo.createTopic("ledger", TopicSpec.sharded(3));
        append(3_000);
    }

    private void append(int count) {
        List<String> values = IntStream.range(0, count)
                .mapToObj(i -> (acknowledged.size() + i) + " ".repeat(1_000))
                .toList();
        topic.append(
                values.stream().map(value -> Event.of(value.strip(), value)).toList());
        acknowledged.addAll(values);
    }

    private void assertThatNothingIsLost() {
        List<String> values = new ArrayList<>();
        try (Reader reader = topic.read(From.earliest())) {
            for (Entry entry : reader.untilTail()) {
                values.add(entry.valueAsString());
            }
        }
        assertThat(values.stream().sorted())
                .isEqualTo(acknowledged.stream().sorted().toList());
    }

    private void awaitHealth() {
        cluster.awaitReady();
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(ordo.clusterStatus().problems()).isEmpty());
    }

    /** Which of the files are in use is the journal's business, so this hits the first write in each. */
    private void rotJournal(int broker) throws IOException {
        try (Stream<Path> files = Files.list(cluster.directory(broker).resolve("journal"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".journal")).toList()) {
                byte[] bytes = Files.readAllBytes(file);
                bytes[40] ^= 1;
                Files.write(file, bytes);
            }
        }
    }

    private Path setAside(int broker) throws IOException {
        try (Stream<Path> files = Files.list(cluster.directory(broker))) {
            return files.filter(path -> path.getFileName().toString().startsWith("set-aside-"))
                    .findAny()
                    .orElseThrow();
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        }
    }
}
