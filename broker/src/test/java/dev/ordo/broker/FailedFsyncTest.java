package dev.ordo.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.storage.file.FailingForces;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class FailedFsyncTest {
    @ParameterizedTest
    @ValueSource(strings = {".journal", ".cq4", "checkpoint.tmp"})
    void theLeaderStopsWithoutTryingAgainAndTheOthersCarryOn(String fileSuffix, @TempDir Path temporary)
            throws Exception {
        try (TestCluster cluster = new TestCluster(temporary.toRealPath(), 3);
                Ordo ordo = cluster.connect()) {
            Topic topic = ordo.createTopic("ledger", TopicSpec.global());
            int victim = topic.describe().placement().get(0).replicas().get(0);
            Path directory = cluster.directory(victim);
            CompletableFuture<Void> stopped = cluster.release(victim).stopped();

            long appended = 0;
            try (FailingForces forces = new FailingForces(
                    path -> path.startsWith(directory) && path.toString().endsWith(fileSuffix))) {
                while (!stopped.isDone()) {
                    assertThat(topic.append(List.of(Event.of(new byte[20_000])))
                                    .get(0)
                                    .offset())
                            .isEqualTo(appended++);
                }
                assertThatThrownBy(stopped::join).hasMessageContaining("Input/output error");
                assertThat(forces.failed()).doesNotHaveDuplicates();
            }

            cluster.start(victim);
            cluster.awaitReady();
            assertThat(topic.tail().nextOffset()).isEqualTo(appended);
        }
    }
}
