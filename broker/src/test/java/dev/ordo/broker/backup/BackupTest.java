package dev.ordo.broker.backup;

import static dev.ordo.broker.backup.Logs.UNWATCHED;
import static dev.ordo.broker.backup.Logs.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ordo.broker.Broker;
import dev.ordo.broker.BrokerConfig;
import dev.ordo.broker.TestCluster;
import dev.ordo.broker.inspect.DataInspection;
import dev.ordo.client.ClientOptions;
import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.TokenSpec;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.protocol.Right;
import dev.ordo.protocol.Secrets;
import dev.ordo.storage.file.Disk;
import dev.ordo.storage.file.ForceHook;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Backups of brokers that go on working, and their way back into a cluster. */
@Timeout(120)
class BackupTest {
    private static final List<Event> LARGE = List.of(Event.of("x".repeat(200_000)));

    @TempDir
    Path home;

    @Test
    void recordsAndReplicasMayVanishUnderABackup() {
        try (TestCluster cluster = new TestCluster(home, 1);
                Ordo ordo = cluster.connect()) {
            List<Topic> topics = List.of(
                    ordo.createTopic("trimmed", TopicSpec.global()), ordo.createTopic("deleted", TopicSpec.global()));
            IntStream.range(0, 20).forEach(i -> topics.forEach(topic -> topic.append(LARGE)));
            cluster.stop(1); // For checkpoints that list it all.
            cluster.start(1);
            cluster.awaitReady();
            AtomicBoolean begun = new AtomicBoolean();

            Path backup = Backup.take(cluster.directory(1), home.resolve("backup"), bytes -> {
                if (!begun.getAndSet(true)) {
                    topics.get(0).trim(19);
                    ordo.deleteTopic("deleted");
                    await().atMost(Duration.ofMinutes(1)).until(() -> segmentBytes(cluster.directory(1)) < 1 << 20);
                }
            });

            assertThat(Logs.defects(backup)).isEmpty();
            assertThat(DataInspection.<List<String>>of(
                            backup,
                            stored -> stored.shards().stream()
                                    .map(shard ->
                                            shard.topicName() + " " + shard.startOffset() + " " + shard.nextOffset())
                                    .toList()))
                    .containsExactly("trimmed 19 20");
            assertThat(segmentBytes(backup)).isLessThan(400_000);
        }
    }

    @Test
    void aTopicWhoseDeletionHadBegunIsNotRecovered() {
        List<Path> midway = new CopyOnWriteArrayList<>();
        Path before = home.resolve("before");
        UUID newer;
        try (TestCluster cluster = new TestCluster(home, 1);
                Ordo ordo = cluster.connect()) {
            ordo.createTopic("doomed", TopicSpec.global()).append(List.of(Event.of("secret")));
            cluster.stop(1);
            Backup.take(cluster.directory(1), before, UNWATCHED);
            cluster.start(1);
            cluster.awaitReady();
            newer = ordo.createTopic("newer", TopicSpec.global()).id();
            try (ForceHook atEachWrite = new ForceHook(path -> {
                if (path.startsWith(cluster.directory(1)) && path.toString().endsWith(".journal")) {
                    midway.add(Backup.take(cluster.directory(1), home.resolve("at-" + UUID.randomUUID()), UNWATCHED));
                }
            })) {
                ordo.deleteTopic("doomed");
                cluster.stop(1);
            }
        }

        assertThat(midway)
                .anySatisfy(backup -> assertThat(recover(backup).deleted()).containsExactly("doomed"));
        // With older metadata, only the shard's seal tells.
        midway.forEach(backup -> Logs.deleteReplica(backup, "metadata-"));
        assertThat(midway).anySatisfy(backup -> {
            RecoveryReport report = recover(backup, before);
            assertThat(Logs.defects(home.resolve("recovered"))).isEmpty();
            assertThat(report.deleted()).containsExactly("doomed");
            assertThat(report.unknown()).containsExactly(newer);
        });
    }

    @Test
    void tokensOutliveTheirClusterAndRevokedOnesStayRevoked() throws IOException {
        String admin = Secrets.draw();
        Path adminFile = Files.writeString(home.resolve("admin-token"), admin);
        BiConsumer<Integer, BrokerConfig.Builder> guarded = (id, broker) -> broker.adminTokenFile(adminFile);
        String kept;
        String revoked;
        try (TestCluster cluster = new TestCluster(home, 1, guarded);
                Ordo ordo =
                        Ordo.connect(cluster.url(1), ClientOptions.defaults().withToken(admin))) {
            ordo.createTopic("ledger", TopicSpec.global());
            kept = ordo.tokens().create("kept", TokenSpec.of(Right.READ)).secret();
            revoked = ordo.tokens().create("revoked", TokenSpec.of(Right.READ)).secret();
            ordo.tokens().revoke("revoked");
        }

        Recovery.run(List.of(home.resolve("broker-1")), home.resolve("new/broker-1"), 1, UNWATCHED);

        try (TestCluster cluster = new TestCluster(home.resolve("new"), 1, guarded)) {
            assertThat(Stream.of(kept, revoked)
                            .map(token -> cluster.send(
                                    1, "GET", "/v1/topics/ledger/tail", "", "Authorization", "Bearer " + token)))
                    .extracting(HttpResponse::statusCode)
                    .containsExactly(200, 401);
        }
    }

    @Test
    @Tag("long")
    void eachBackupUnderLoadHoldsAllThatWasAcknowledgedBeforeIt() {
        try (TestCluster cluster = new TestCluster(home, 1);
                Ordo ordo = cluster.connect()) {
            Topic topic = ordo.createTopic("busy", TopicSpec.global(2).withMaxBytes(8 << 20));
            AtomicBoolean done = new AtomicBoolean();
            CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
                while (!done.get()) {
                    topic.append(List.of(Event.of("x".repeat(20_000))));
                }
            });
            try {
                for (int round = 0; round < 10; round++) {
                    long awaited = topic.tail().nextOffset() + 100;
                    long acknowledged = await().atMost(Duration.ofMinutes(1))
                            .until(() -> topic.tail().nextOffset(), tail -> tail >= awaited);
                    Path backup = Backup.take(cluster.directory(1), home.resolve("backup"), UNWATCHED);

                    RecoveryReport report = recover(backup);

                    assertThat(Logs.defects(backup)).isEmpty();
                    assertThat(Logs.defects(home.resolve("recovered"))).isEmpty();
                    RecoveryReport.TopicReport busy = report.topics().get(0);
                    assertThat(busy.parts().get(2).nextOffset()).isGreaterThanOrEqualTo(acknowledged);
                    assertThat(busy.renumberedFrom())
                            .satisfiesAnyOf(
                                    from -> assertThat(from).isNull(),
                                    from -> assertThat(from).isGreaterThanOrEqualTo(acknowledged));
                    Disk.deleteTree(backup);
                }
            } finally {
                done.set(true);
                load.join();
            }
        }
    }

    @Test
    void aRestoredBrokerIsANewIncarnationThatCopiesOnlyWhatItsBackupLacks() {
        try (TestCluster cluster = new TestCluster(home, 3);
                Ordo ordo = cluster.connect()) {
            Topic ledger = ordo.createTopic("ledger", TopicSpec.global());
            Topic deleted = ordo.createTopic("deleted", TopicSpec.global());
            deleted.append(LARGE);
            IntStream.range(0, 30).forEach(i -> ledger.append(LARGE));
            cluster.stop(3);
            cluster.start(3);
            cluster.awaitReady();
            // Its peers have seen no later run than this, and so could not tell that the directory went back.
            Path backup = Backup.take(cluster.directory(3), home.resolve("backup"), UNWATCHED);
            long saved = DataInspection.of(
                    backup, stored -> stored.logsOf("ledger", 0).get(0).nextOffset());
            ordo.deleteTopic("deleted");
            IntStream.range(0, 10).forEach(i -> ledger.append(LARGE));
            List<Logs.Seen> acknowledged = read(ledger);
            cluster.stop(3);
            cluster.wipe(3);

            assertThatThrownBy(() -> Broker.start(BrokerConfig.builder(backup)
                            .id(3)
                            .listen(cluster.peerAddress(3))
                            .build()))
                    .hasMessageContainingAll("is a backup", "ordo storage restore");
            assertThat(Restore.from(backup, cluster.directory(3), UNWATCHED).brokerId())
                    .isEqualTo(3);
            cluster.start(3);
            cluster.awaitReady();

            assertThat(copiedRecords(cluster, 3)).isLessThanOrEqualTo(40 - saved);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Files.notExists(cluster.directory(3).resolve("restored")));
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> ordo.clusterStatus().healthy());
            cluster.stop(1);
            ledger.append(LARGE);
            cluster.close();
            assertThat(DataInspection.of(cluster.directory(3), DataInspection::owner))
                    .doesNotContain("incarnation 1,");

            Recovery.run(List.of(cluster.directory(3)), home.resolve("alone/broker-1"), 1, UNWATCHED);
            try (TestCluster alone = new TestCluster(home.resolve("alone"), 1);
                    Ordo reader = alone.connect()) {
                assertThat(read(reader.topic("ledger")).subList(0, 40).equals(acknowledged))
                        .isTrue();
            }
        }
    }

    private RecoveryReport recover(Path... sources) {
        Disk.deleteTree(home.resolve("recovered"));
        return Recovery.run(List.of(sources), home.resolve("recovered"), 1, UNWATCHED);
    }

    private static long copiedRecords(TestCluster cluster, int broker) {
        return cluster.get(broker, "/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith("ordo_copied_records_total"))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .findFirst()
                .orElseThrow();
    }

    /** The files' lengths, which count holes. */
    private static long segmentBytes(Path directory) {
        try {
            return Logs.files(directory.resolve("replicas")).stream()
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        } catch (UncheckedIOException vanished) {
            return Long.MAX_VALUE;
        }
    }
}
