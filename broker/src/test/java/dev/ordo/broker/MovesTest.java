package dev.ordo.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ordo.client.Consumer;
import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.OrdoException;
import dev.ordo.client.Page;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.RebalanceRequest;
import dev.ordo.protocol.RebalanceStatus;
import dev.ordo.protocol.TopicDescription.Placement;
import dev.ordo.storage.file.Disk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Brokers come and go, and replicas move, while clients write. */
@Timeout(180)
class MovesTest {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final int BULK_RECORDS = 800;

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
    void oneBrokerGrowsToThreeAndIsThenReplacedWithAllThatItFounded() {
        found(1);
        Topic topic = ordo.createTopic("ledger", TopicSpec.global(2));
        long committed;
        try (Ledger ledger = Ledger.bySdk(topic)) {
            committed = commitSomething(topic);

            join(2);
            topic.alter(TopicSpec.defaults().withReplicas(3));
            ordo.maintenance().await(PATIENCE);
            assertThat(topic.describe().sequencer().replicas()).containsExactlyInAnyOrder(1, 2, 3);
            assertRefused(() -> ordo.maintenance().decommission(1), "topic 'ledger' has 3 replicas");
            ledger.assertNothingIsLostOrRepeated();
        }
        long records = topic.tail().nextOffset();

        // The client was given only the broker that now goes.
        try (Ledger ledger = Ledger.bySdk(ordo.createTopic("journal", TopicSpec.sharded(2)))) {
            join(1);
            ordo.maintenance().decommission(1);
            ordo.maintenance().await(PATIENCE);
            assertThat(cluster.release(1).stopped().handle((stopped, why) -> "stopped"))
                    .succeedsWithin(PATIENCE);
            awaitHealth();
            eventually(() -> assertThat(ordo.clusterStatus().brokers())
                    .map(BrokerStatus::id)
                    .containsExactly(2, 3, 4));

            // Each group, that of the metadata too, now does without any one broker.
            cluster.stop(2);
            ordo.createTopic("later", TopicSpec.global());
            assertThat(ordo.topic("ledger").tail().nextOffset()).isEqualTo(records);
            assertThat(ordo.topic("ledger")
                            .group("billing")
                            .status()
                            .shards()
                            .get(0)
                            .committed())
                    .isEqualTo(committed);
            assertRefused(() -> ordo.maintenance().drain(3), "because broker 2 is down");
            ledger.assertNothingIsLostOrRepeated();
        }
    }

    @Test
    @Tag("long")
    void aNewBrokerGetsItsShareOfReplicasAndLeadersAndADrainedOneKeepsOnlyItsReplicas() {
        found(3);
        Topic topic = ordo.createTopic("ledger", TopicSpec.sharded(8));
        try (Ledger ledger = Ledger.bySdk(topic)) {
            join(1);
            ordo.maintenance().await(PATIENCE);
            eventually(() -> assertThat(topic.describe().placement())
                    .map(Placement::leader)
                    .containsExactlyInAnyOrder(1, 1, 2, 2, 3, 3, 4, 4));
            // Six shards, and the metadata.
            cluster.ids()
                    .forEach(id ->
                            eventually(() -> assertThat(storedReplicas(id)).hasSize(7)));

            eventually(() -> ordo.maintenance().drain(1));
            eventually(() -> assertThat(broker(1))
                    .returns("drained", BrokerStatus::state)
                    .returns(0, BrokerStatus::leaders)
                    .returns(7, BrokerStatus::replicas));
            assertRefused(() -> ordo.maintenance().drain(2), "broker 1");
            ordo.maintenance().undrain(1);
            eventually(() -> assertThat(topic.describe().placement())
                    .filteredOn(shard -> Integer.valueOf(1).equals(shard.leader()))
                    .hasSize(2));

            topic.alter(TopicSpec.defaults().withReplicas(1));
            ordo.maintenance().await(PATIENCE);
            cluster.ids()
                    .forEach(id ->
                            eventually(() -> assertThat(storedReplicas(id)).hasSize(3)));
            ledger.assertNothingIsLostOrRepeated();
        }
    }

    @Test
    @Tag("long")
    void aDeadBrokerIsReplacedThoughTheCopyIsCutByRestartsAndAWipe() {
        found(3);
        Topic topic = bulky("ledger", 3);
        try (Ledger ledger = Ledger.bySdk(topic)) {
            join(1);
            cluster.stop(3);
            ordo.maintenance().decommission(3);
            awaitHalfCopied("ledger");

            for (int id : List.of(1, 4, 2)) {
                cluster.stop(id);
                cluster.start(id);
                cluster.awaitReady();
            }
            cluster.stop(4);
            eventually(() -> assertThat(ordo.maintenance().status().waitingFor())
                    .containsExactly("Broker 4 is down: start it, or decommission it"));
            cluster.wipe(4);
            cluster.start(4);
            finishMoves();

            assertThat(topic.describe().placement().get(0).replicas()).containsExactlyInAnyOrder(1, 2, 4);
            cluster.stop(1);
            ledger.assertNothingIsLostOrRepeated();
        }
    }

    @Test
    @Tag("long")
    void aMoveIsTurnedWhenItsTargetIsGivenUpAndEndsWithItsTopic() {
        // These journals still hold every entry, and could feed a newcomer past the throttle.
        cluster = new TestCluster(data, 5, (id, settings) -> settings.journalBytes(256 << 20));
        ordo = cluster.connect();
        Topic kept = bulky("kept", 1);
        Topic doomed = bulky("doomed", 1);
        kept.alter(TopicSpec.defaults().withReplicas(2));
        doomed.alter(TopicSpec.defaults().withReplicas(2));
        awaitHalfCopied("doomed");
        ordo.deleteTopic("doomed");
        RebalanceStatus.Move move = awaitHalfCopied("kept");
        int target = move.to().stream()
                .filter(id -> !move.from().contains(id))
                .findAny()
                .orElseThrow();

        cluster.stop(target);
        ordo.maintenance().decommission(target);
        finishMoves();

        assertThat(kept.describe().placement().get(0).replicas()).hasSize(2).doesNotContain(target);
        assertThat(kept.tail().nextOffset()).isEqualTo(BULK_RECORDS);
        cluster.ids().stream()
                .filter(id -> id != target)
                .forEach(id -> eventually(() -> assertThat(storedReplicas(id))
                        .noneMatch(name -> name.contains(doomed.id().toString()))));
    }

    private void found(int brokers) {
        cluster = new TestCluster(data, brokers);
        ordo = cluster.connect();
    }

    private void join(int brokers) {
        for (int i = 0; i < brokers; i++) {
            cluster.add();
        }
        cluster.awaitReady();
        eventually(() -> assertThat(ordo.clusterStatus().brokers())
                .filteredOn(
                        broker -> broker.state().equals("up") && !broker.url().isEmpty())
                .hasSameSizeAs(cluster.ids()));
    }

    /** Its 8 MB take two minutes to move, until {@link #finishMoves}. */
    private Topic bulky(String name, int replicas) {
        ordo.maintenance().rebalance(new RebalanceRequest("64KiB", null));
        Topic topic = ordo.createTopic(name, TopicSpec.global().withReplicas(replicas));
        for (int i = 0; i < BULK_RECORDS; i += 20) {
            topic.append(Collections.nCopies(20, Event.of("bulk", "x".repeat(10_000))));
        }
        return topic;
    }

    private RebalanceStatus.Move awaitHalfCopied(String topic) {
        return await().atMost(PATIENCE)
                .until(
                        () -> ordo.maintenance().status().moves().stream()
                                .filter(move -> move.topic().equals(topic))
                                .filter(move -> move.copiedRecords() > 0 && move.copiedRecords() < BULK_RECORDS)
                                .findAny(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private void finishMoves() {
        ordo.maintenance().rebalance(new RebalanceRequest(RebalanceRequest.UNLIMITED, null));
        ordo.maintenance().await(PATIENCE);
        awaitHealth();
    }

    private long commitSomething(Topic topic) {
        try (Consumer consumer = topic.join("billing")) {
            Page page = await().atMost(PATIENCE)
                    .pollInSameThread()
                    .until(() -> consumer.poll(Duration.ofSeconds(1)), polled -> !polled.isEmpty());
            consumer.commit(page);
        }
        return topic.group("billing").status().shards().get(0).committed();
    }

    private BrokerStatus broker(int id) {
        return ordo.clusterStatus().brokers().get(id - 1);
    }

    private List<String> storedReplicas(int id) {
        return Disk.list(cluster.directory(id).resolve("replicas"));
    }

    private void awaitHealth() {
        eventually(() -> assertThat(ordo.clusterStatus().problems()).isEmpty());
    }

    private static void assertRefused(Runnable request, String reason) {
        assertThatThrownBy(request::run)
                .isInstanceOfSatisfying(
                        OrdoException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNSAFE_OPERATION))
                .hasMessageContaining(reason);
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(PATIENCE).ignoreException(OrdoException.class).untilAsserted(assertion);
    }
}
