package dev.ordo.broker.backup;

import static dev.ordo.broker.backup.Logs.UNWATCHED;
import static dev.ordo.broker.backup.Logs.deleteReplica;
import static dev.ordo.broker.backup.Logs.read;
import static dev.ordo.broker.backup.Logs.replica;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ordo.broker.TestCluster;
import dev.ordo.broker.backup.Logs.Seen;
import dev.ordo.broker.backup.RecoveryReport.Part;
import dev.ordo.broker.backup.RecoveryReport.TopicReport;
import dev.ordo.broker.group.GroupsReplay;
import dev.ordo.broker.inspect.DataInspection;
import dev.ordo.broker.inspect.InspectionException;
import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.Ordo;
import dev.ordo.client.Reader;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicRecreated;
import dev.ordo.client.TopicSpec;
import dev.ordo.protocol.ResetTo;
import dev.ordo.storage.file.Disk;
import dev.ordo.storage.file.ForceHook;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * One cluster of three is lost, once, and recovered in several ways. Broker 3 stops early, so that each later
 * acknowledgement is sure to be on both of the others.
 */
@Timeout(120)
class LostMajorityTest {
    private static final List<String> REPLICATED = List.of("ledger", "orders", "merged");
    private static final String AUDIT = "/v1/topics/ledger/groups/audit";
    private static final Duration MAX_AGE = Duration.ofDays(40);

    @TempDir
    static Path home;

    private static TestCluster lost;
    private static UUID oldLedgerId;
    private static UUID oldClusterId;
    private static String oldCursor;
    private static String oldGroupCursor;
    private static final Map<String, List<Seen>> EARLY = new HashMap<>();
    private static final Map<String, List<Seen>> ALL = new HashMap<>();

    // Both are of broker 1, which was running.
    private static Path earlyBackup;
    private static Path lateBackup;

    @TempDir
    Path data;

    @BeforeAll
    static void loseACluster() {
        lost = new TestCluster(home, 3);
        try (Ordo ordo = lost.connect()) {
            use(ordo);
        } finally {
            lost.close();
        }
    }

    private static void use(Ordo ordo) {
        oldClusterId = ordo.clusterStatus().clusterId();
        Topic ledger = ordo.createTopic("ledger", TopicSpec.global());
        oldLedgerId = ledger.id();
        ordo.createTopic("orders", TopicSpec.sharded(2));
        ordo.createTopic("merged", TopicSpec.global(2));
        ordo.createTopic("dropped", TopicSpec.global()).append(List.of(Event.of("gone")));
        Topic singles = ordo.createTopic("singles", TopicSpec.sharded(3).withReplicas(1));
        IntStream.range(0, 3).forEach(shard -> singles.shard(shard).append(List.of(Event.of("single-" + shard))));
        ALL.put("singles", read(singles));
        lost.stop(3);
        ordo.deleteTopic("dropped");
        ledger.alter(TopicSpec.defaults().withMaxAge(MAX_AGE));

        appendToEach(ordo, "early");
        REPLICATED.forEach(name -> EARLY.put(name, read(ordo.topic(name))));
        earlyBackup = Backup.take(lost.directory(1), home.resolve("early"), UNWATCHED);

        appendToEach(ordo, "late");
        ledger.trim(1);
        ordo.topic("merged").trim(1);
        REPLICATED.forEach(name -> ALL.put(name, read(ordo.topic(name))));
        for (String name : List.of("ledger", "merged")) {
            ordo.topic(name).group("billing").reset(ResetTo.latest());
        }
        oldGroupCursor = new JsonObject(lost.send(1, "POST", AUDIT + "/poll", "{\"member\": \"ann\"}")
                        .body())
                .getString("cursor");
        try (Reader reader = ledger.read(From.earliest())) {
            reader.untilTail().forEach(entry -> {});
            oldCursor = reader.cursor();
        }
        lateBackup = Backup.take(lost.directory(1), home.resolve("late"), UNWATCHED);
    }

    /** Six records, of which some reach each shard: a key or an idempotency key always picks the same one. */
    private static void appendToEach(Ordo ordo, String word) {
        for (int i = 0; i < 6; i++) {
            ordo.topic("orders").shard(i % 2).append(List.of(Event.of(word + i)));
            appendOnce(lost, "ledger", word + i);
            appendOnce(lost, "merged", word + i);
        }
    }

    private static String appendOnce(TestCluster cluster, String topic, String value) {
        HttpResponse<String> answer =
                cluster.send(1, "POST", "/v1/topics/" + topic + "/records", value, "Idempotency-Key", value);
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return answer.body();
    }

    @Test
    void theBackupOfARunningBrokerBecomesANewClusterWithAllThatWasAcknowledged() {
        Map<Path, String> before = fingerprints(lateBackup);

        RecoveryReport report = recover(lateBackup);

        assertThat(fingerprints(lateBackup)).isEqualTo(before);
        assertThat(Logs.defects(recovered())).isEmpty();
        assertThat(report.topics())
                .extracting(TopicReport::name)
                .containsExactly("ledger", "merged", "orders", "singles");
        assertThat(part(report, "ledger", "0"))
                .isEqualTo(new Part(
                        "0", 1, 12, ALL.get("ledger").get(10).timestamp(), lateBackup.toString(), false, List.of()));
        assertThat(topic(report, "merged").renumberedFrom()).isNull();
        assertThat(topic(report, "singles").parts())
                .filteredOn(part -> part.source() == null)
                .hasSize(2);

        try (TestCluster cluster = new TestCluster(data, 1);
                Ordo ordo = cluster.connect()) {
            REPLICATED.forEach(name -> assertThat(read(ordo.topic(name))).isEqualTo(ALL.get(name)));
            Topic ledger = ordo.topic("ledger");
            assertThat(ordo.clusterStatus().clusterId())
                    .isEqualTo(report.clusterId())
                    .isNotEqualTo(oldClusterId);
            assertThat(ledger.describe().retention().maxAge()).isEqualTo(MAX_AGE);
            assertThat(ledger.group("billing").status().shards().get(0).committed())
                    .isEqualTo(12);
            assertThat(ledger.groups())
                    .allSatisfy(group -> assertThat(group.members()).isEmpty());
            assertThat(appendOnce(cluster, "ledger", "late3")).contains("\"duplicate\":true", "\"offset\":9");
            assertThat(appendOnce(cluster, "merged", "late3")).contains("\"duplicate\":true", "\"offset\":9");

            assertThatThrownBy(() -> ledger.read(From.cursor(oldCursor))).isInstanceOf(TopicRecreated.class);
            String commit = "{\"member\": \"ann\", \"cursor\": \"%s\"}".formatted(oldGroupCursor);
            assertThat(List.of(
                            cluster.get(1, "/v1/topics/ledger/records?cursor=" + oldCursor),
                            cluster.send(1, "POST", "/v1/topics/ledger/records?if.topic_id=" + oldLedgerId, "stale"),
                            cluster.send(1, "POST", AUDIT + "/commit", commit)))
                    .allSatisfy(answer -> assertThat(answer.body()).contains("topic_recreated"));

            assertThat(appendOnce(cluster, "ledger", "new")).contains("\"offset\":12");
            assertThat(appendOnce(cluster, "merged", "new")).contains("\"offset\":12");
        }
    }

    @Test
    @Tag("long")
    void aSurvivorsClusterGrowsToThreeAndThenOutlivesItsFirstBroker() {
        recover(lost.directory(2));

        try (TestCluster cluster = new TestCluster(data, 1)) {
            cluster.add();
            cluster.add();
            cluster.awaitReady();
            try (Ordo ordo = cluster.connect()) {
                REPLICATED.forEach(
                        name -> ordo.topic(name).alter(TopicSpec.defaults().withReplicas(3)));
                ordo.deleteTopic("singles");
                ordo.maintenance().await(Duration.ofSeconds(90));
                // A broker that joined is restored like one that founded.
                Path backup = Backup.take(cluster.directory(3), data.resolve("backup"), UNWATCHED);
                cluster.stop(3);
                cluster.wipe(3);
                Restore.from(backup, cluster.directory(3), UNWATCHED);
                cluster.start(3);
                cluster.awaitReady();
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> ordo.clusterStatus().healthy());
                cluster.stop(1);

                REPLICATED.forEach(name -> assertThat(read(ordo.topic(name))).isEqualTo(ALL.get(name)));
                assertThat(ordo.topic("merged").group("billing").status().lag()).isZero();
                ordo.createTopic("after", TopicSpec.global().withReplicas(2));
                ordo.topic("merged").append(List.of(Event.of("new")));
                assertThat(ordo.topic("merged").tail().nextOffset()).isEqualTo(13);
            }
        }
    }

    @Test
    void ofSeveralSourcesEachShardComesFromTheOneThatHasTheMost() {
        RecoveryReport report = recover(lost.directory(3), earlyBackup, lost.directory(2));

        assertThat(part(report, "ledger", "0").source())
                .isEqualTo(lost.directory(2).toString());
        assertThat(topic(report, "singles").parts())
                .extracting(Part::source)
                .doesNotHaveDuplicates()
                .doesNotContainNull();
        assertThat(report.topics()).extracting(TopicReport::name).doesNotContain("dropped");
        assertThat(report.unknown()).isEmpty();
        withCluster(ordo -> ALL.forEach(
                (name, records) -> assertThat(read(ordo.topic(name))).isEqualTo(records)));
    }

    @Test
    void cutsAndCommitsThatAreAheadOfTheirShardsAreBroughtBack() {
        Path partial = copyOf(lateBackup);
        UUID merged = DataInspection.of(
                partial,
                stored -> stored.shards().stream()
                        .filter(shard -> shard.topicName().equals("merged"))
                        .findFirst()
                        .orElseThrow()
                        .id()
                        .topicId());
        deleteReplica(partial, "shard-" + oldLedgerId);
        deleteReplica(partial, "shard-" + merged + "-1");

        RecoveryReport report = recover(partial, earlyBackup);

        assertThat(topic(report, "ledger").rewinds()).containsExactly(new GroupsReplay.Rewind("billing", 0, 12, 6));
        withCluster(ordo -> {
            assertThat(read(ordo.topic("ledger"))).isEqualTo(EARLY.get("ledger"));
            assertThat(ordo.topic("ledger").group("billing").status().lag()).isZero();

            List<Seen> left = read(ordo.topic("merged"));
            List<Seen> was = ALL.get("merged");
            int unchanged = (int) IntStream.range(0, left.size())
                    .takeWhile(i -> left.get(i).equals(was.get(i)))
                    .count();
            assertThat(left).hasSizeBetween(6, 10);
            assertThat(was.stream().map(Seen::value))
                    .containsSubsequence(left.stream().map(Seen::value).toList());
            assertThat(unchanged).isGreaterThanOrEqualTo(5);
            assertThat(topic(report, "merged").renumberedFrom())
                    .isEqualTo(left.get(unchanged).offset());
            assertThat(ordo.topic("merged").group("billing").status().lag()).isEqualTo(left.size() - unchanged);
        });
    }

    @Test
    void damagedRecordsComeFromAnotherSourceOrLeaveAHole() {
        Path rotten = copyOf(lost.directory(2));
        flip(replica(rotten, "shard-" + oldLedgerId), "early3");

        assertThat(part(recover(rotten), "ledger", "0").damaged()).containsExactly(new RecoveryReport.Damaged(3, 4));
        Disk.deleteTree(recovered());

        assertThat(part(recover(rotten, lost.directory(1)), "ledger", "0").damaged())
                .isEmpty();
        assertThat(Logs.defects(recovered())).isEmpty();
    }

    @Test
    void recordsAreSalvagedThoughTheJournalAndTheirCheckpointAreLost() {
        Path rotten = copyOf(lost.directory(2));
        Disk.deleteTree(rotten.resolve("journal"));
        flip(replica(rotten, "shard-" + oldLedgerId), "OCKP");

        RecoveryReport report = recover(earlyBackup, rotten);

        assertThat(part(report, "ledger", "0").salvaged()).isTrue();
        withCluster(ordo -> {
            // The trim was in the lost checkpoint, so what it dropped can be back.
            assertThat(read(ordo.topic("ledger")))
                    .filteredOn(seen -> seen.offset() > 0)
                    .isEqualTo(ALL.get("ledger"));
            ordo.topic("ledger").append(List.of(Event.of("new")));
            assertThat(ordo.topic("ledger").tail().nextOffset()).isEqualTo(13);
        });
    }

    @Test
    void sourcesOfTwoClustersOrWithNoMetadataAreRefused() {
        recover(earlyBackup);
        Path again = data.resolve("again");
        assertThatThrownBy(() -> Recovery.run(List.of(recovered(), lateBackup), again, 1, UNWATCHED))
                .isInstanceOf(InspectionException.class)
                .hasMessageContaining("different clusters");

        deleteReplica(recovered(), "metadata-");
        assertThatThrownBy(() -> Recovery.run(List.of(recovered()), again, 1, UNWATCHED))
                .hasMessageContaining("No source has the cluster's metadata");
        assertThat(again).doesNotExist();
    }

    @Test
    void aRecoveryThatFailsLeavesNothingBehind() {
        try (ForceHook failing = new ForceHook(path -> {
            if (path.startsWith(recovered()) && path.toString().contains("cuts-")) {
                throw new IOException("Input/output error");
            }
        })) {
            assertThatThrownBy(() -> recover(lateBackup)).isInstanceOf(InspectionException.class);
        }
        assertThat(recovered()).isEmptyDirectory();
    }

    private Path recovered() {
        return data.resolve("broker-1");
    }

    private RecoveryReport recover(Path... sources) {
        return Recovery.run(List.of(sources), recovered(), 1, UNWATCHED);
    }

    private void withCluster(Consumer<Ordo> check) {
        try (TestCluster cluster = new TestCluster(data, 1);
                Ordo ordo = cluster.connect()) {
            check.accept(ordo);
        }
    }

    private static TopicReport topic(RecoveryReport report, String name) {
        return report.topics().stream()
                .filter(topic -> topic.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Part part(RecoveryReport report, String topic, String shard) {
        return topic(report, topic).parts().stream()
                .filter(part -> part.shard().equals(shard))
                .findFirst()
                .orElseThrow();
    }

    private Path copyOf(Path source) {
        return Backup.take(source, data.resolve("copy"), UNWATCHED);
    }

    private static void flip(Path folder, String text) {
        for (Path file : Logs.files(folder)) {
            byte[] content = Disk.readAll(file);
            int at = new String(content, ISO_8859_1).indexOf(text);
            if (at >= 0) {
                content[at] ^= 1;
                Disk.replace(file, content);
                return;
            }
        }
        throw new AssertionError("no file holds " + text);
    }

    private static Map<Path, String> fingerprints(Path root) {
        return Logs.files(root).stream()
                .collect(Collectors.toMap(
                        file -> file,
                        file -> file.toFile().lastModified() + " " + Arrays.hashCode(Disk.readAll(file))));
    }
}
