package dev.ordo.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.Ordo;
import dev.ordo.client.Reader;
import dev.ordo.client.TopicSpec;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ClusterStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Whole brokers that join a cluster, and move. */
@Tag("long")
@Timeout(120)
class JoinTest {
    @TempDir
    Path data;

    private TestCluster cluster;
    private UUID clusterId;
    private final List<String> acknowledged = new ArrayList<>();
    private final List<Integer> decommissioned = new ArrayList<>();

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void aClusterThatGrewFromOneBrokerOutlivesThatBrokersDisk() {
        cluster = new TestCluster(data, 1, (id, settings) -> {
            if (id == 1) {
                settings.peers(List.of());
            }
        });
        clusterId = awaitHealth().clusterId();
        cluster.add();
        cluster.add();
        awaitHealth();
        createLedger();

        cluster.ids().forEach(cluster::stop);
        cluster.ids().forEach(cluster::start);
        awaitHealth();
        cluster.stop(1);
        append();
        cluster.wipe(1);
        cluster.configure(1, settings -> settings.peers(List.of(cluster.peerAddress(3))));
        cluster.start(1);
        awaitHealth();

        cluster.stop(2);
        assertThatNothingIsLost();
    }

    @Test
    void aBrokerJoinsWhileAFounderIsDownAndEachMovesInTurn() {
        found();
        cluster.stop(1);
        int joiner = cluster.add();
        cluster.broker(joiner).ready().join();
        cluster.start(1);

        for (int id : cluster.ids()) {
            awaitHealth();
            cluster.stop(id);
            cluster.move(id);
            cluster.start(id);
            append();
        }

        awaitHealth();
        assertThatNothingIsLost();
    }

    @Test
    void everyAddressChangesAtOnce() {
        found();
        cluster.add();
        awaitHealth();
        cluster.ids().forEach(cluster::stop);
        cluster.ids().forEach(cluster::move);

        for (int id : cluster.ids()) {
            cluster.configure(id, settings -> settings.peers(List.of(cluster.peerAddress(4))));
            cluster.start(id);
        }

        awaitHealth();
        assertThatNothingIsLost();
    }

    @Test
    void aJoinerWithTheIdOfARunningBrokerStopsAndChangesNothing() {
        found();
        cluster.configure(4, settings -> settings.id(2));

        Broker mistyped = cluster.release(cluster.add());

        assertThat(mistyped.stopped())
                .failsWithin(Duration.ofSeconds(60))
                .withThrowableThat()
                .withMessageContaining("Broker 2 is already running");
        cluster.configure(4, settings -> {});
        cluster.start(4);
        awaitHealth();
        assertThatNothingIsLost();
    }

    @Test
    void brokersJoinAndRestartWithTheirFirstSettingsThoughTheFoundersAreDecommissioned() {
        found();
        for (int founder = 1; founder <= 3; founder++) {
            cluster.add();
            awaitHealth();
            Broker leaving = cluster.release(founder);
            try (Ordo ordo = cluster.connect()) {
                ordo.maintenance().decommission(founder);
            }
            assertThat(leaving.stopped())
                    .failsWithin(Duration.ofSeconds(60))
                    .withThrowableThat()
                    .withMessageContaining("was decommissioned");
            decommissioned.add(founder);
        }

        List.of(4, 5, 6).forEach(cluster::stop);
        List.of(4, 5, 6).forEach(cluster::start);

        awaitHealth();
        assertThatNothingIsLost();
        assertThatThrownBy(() -> cluster.start(1)).hasMessageContaining("Broker 1 was decommissioned");
    }

    private void found() {
        cluster = new TestCluster(data, 3);
        clusterId = awaitHealth().clusterId();
        createLedger();
    }

    private void createLedger() {
        try (Ordo ordo = cluster.connect()) {
            ordo.createTopic("ledger", TopicSpec.sharded(4).withReplicas(3));
        }
        append();
    }

    private void append() {
        String value = "record " + acknowledged.size();
        try (Ordo ordo = cluster.connect()) {
            ordo.topic("ledger").append(List.of(Event.of(value, value)));
        }
        acknowledged.add(value);
    }

    private void assertThatNothingIsLost() {
        append();
        List<String> values = new ArrayList<>();
        try (Ordo ordo = cluster.connect();
                Reader reader = ordo.topic("ledger").read(From.earliest())) {
            reader.untilTail().forEach(entry -> values.add(entry.valueAsString()));
            assertThat(ordo.clusterStatus().clusterId()).isEqualTo(clusterId);
        }
        assertThat(values).containsExactlyInAnyOrderElementsOf(acknowledged);
    }

    /** Until every broker is at its present address, and nothing is wrong or left to move. */
    private ClusterStatus awaitHealth() {
        cluster.awaitReady();
        List<String> urls = cluster.ids().stream()
                .filter(id -> !decommissioned.contains(id))
                .map(cluster::url)
                .toList();
        try (Ordo ordo = cluster.connect()) {
            await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
                ClusterStatus status = ordo.clusterStatus();
                assertThat(status.problems()).isEmpty();
                assertThat(status.brokers()).extracting(BrokerStatus::url).isEqualTo(urls);
                assertThat(status.rebalance().active()).isFalse();
            });
            return ordo.clusterStatus();
        }
    }
}
