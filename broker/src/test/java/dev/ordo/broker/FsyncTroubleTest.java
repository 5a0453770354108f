package dev.ordo.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.storage.file.ForceHook;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class FsyncTroubleTest {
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
            List<Path> failed = new CopyOnWriteArrayList<>();
            try (ForceHook hook = new ForceHook(path -> {
                if (path.startsWith(directory) && path.toString().endsWith(fileSuffix)) {
                    failed.add(path);
                    throw new IOException("Input/output error");
                }
            })) {
                while (!stopped.isDone()) {
                    assertThat(topic.append(List.of(Event.of(new byte[20_000])))
                                    .get(0)
                                    .offset())
                            .isEqualTo(appended++);
                }
                assertThatThrownBy(stopped::join).hasMessageContaining("Input/output error");
                assertThat(failed).doesNotHaveDuplicates();
            }

            cluster.start(victim);
            cluster.awaitReady();
            assertThat(topic.tail().nextOffset()).isEqualTo(appended);
        }
    }

    @Test
    void aFailedFsyncOfTheScrubsRepairStopsTheBrokerToo(@TempDir Path temporary) throws Exception {
        try (TestCluster cluster = new TestCluster(temporary.toRealPath(), 1)) {
            cluster.send(1, "PUT", "/v1/topics/idle", "");
            cluster.stop(1);
            cluster.start(1);
            cluster.awaitReady();
            File[] shards =
                    cluster.directory(1).resolve("replicas").toFile().listFiles((in, name) -> name.startsWith("shard"));
            Path shard = shards[0].toPath();

            try (ForceHook hook = new ForceHook(path -> {
                if (path.startsWith(shard)) {
                    throw new IOException("Input/output error");
                }
            })) {
                Files.delete(shard.resolve("checkpoint"));
                assertThatThrownBy(cluster.release(1).stopped()::join).hasMessageContaining("Input/output error");
            }
        }
    }

    @Test
    void aLeaderWhoseDiskStallsHoldsBackProducersAndHandsOver(@TempDir Path temporary) throws Exception {
        CompletableFuture<Void> diskIsBack = new CompletableFuture<>();
        try (TestCluster cluster = new TestCluster(temporary.toRealPath(), 3);
                Ordo ordo = cluster.connect()) {
            Topic topic = ordo.createTopic("ledger", TopicSpec.global());
            int victim = topic.describe().placement().get(0).replicas().get(0);
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> Integer.valueOf(victim)
                            .equals(topic.describe().placement().get(0).leader()));
            Path journal = cluster.directory(victim).resolve("journal");

            try (ForceHook hook = new ForceHook(path -> {
                if (path.startsWith(journal)) {
                    diskIsBack.join();
                }
            })) {
                // Far more than the stalled leader may keep in memory, so this ends only once another leads.
                for (int i = 0; i < 80; i++) {
                    assertThat(topic.append(List.of(Event.of(new byte[1 << 20])))
                                    .get(0)
                                    .offset())
                            .isEqualTo(i);
                }
                assertThat(topic.describe().placement().get(0).leader()).isNotEqualTo(victim);
            } finally {
                diskIsBack.complete(null);
            }

            await().atMost(Duration.ofSeconds(60))
                    .until(() -> ordo.clusterStatus().healthy());
        }
    }
}
