package dev.ordo.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ordo.client.Ordo;
import dev.ordo.client.TopicSpec;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.ClusterStatus.Verdict;
import dev.ordo.protocol.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator sees of a cluster, as it takes records and then loses one broker after another. */
class MonitoringTest {
    private static final String RECORDS = "/v1/topics/orders/shards/0/records";

    @TempDir
    Path data;

    private TestCluster cluster;

    @Test
    void theVerdictAndTheMetricsFollowTheCluster() throws IOException {
        try (TestCluster started = new TestCluster(data, 3, (id, config) -> config.rack("r" + id));
                Ordo ordo = started.connect()) {
            cluster = started;
            ordo.createTopic("orders", TopicSpec.sharded(2));
            eventually(() -> assertThat(status().verdict()).isEqualTo(Verdict.HEALTHY));

            requestsCountOnTheBrokerThatTookThem();
            everyMetricIsDocumented();

            cluster.stop(3);
            eventually(this::oneBrokerIsMissed);
            cluster.stop(2);
            eventually(this::theMajorityIsMissed);
        }
    }

    private void requestsCountOnTheBrokerThatTookThem() {
        assertThat(cluster.send(2, "POST", RECORDS, "a\nb\nc").statusCode()).isEqualTo(200);
        assertThat(cluster.get(2, RECORDS + "?from=1").statusCode()).isEqualTo(200);
        assertThat(cluster.send(2, "POST", RECORDS + "?if.next_offset=0", "d").statusCode())
                .isEqualTo(412);

        eventually(() -> {
            assertThat(metric(2, "ordo_appended_records_total")).isEqualTo(3);
            assertThat(metric(2, "ordo_read_records_total")).isGreaterThanOrEqualTo(2);
            assertThat(metric(2, "ordo_refusals_total{code=\"offset_mismatch\"}"))
                    .isPositive();
            assertThat(metric(2, "ordo_append_latency_seconds_bucket{le=\"+Inf\"}"))
                    .isEqualTo(1);
            assertThat(metric(2, "ordo_client_bytes_total{direction=\"sent\"}")).isPositive();
            assertThat(metric(2, "ordo_peer_messages_total{direction=\"sent\"}"))
                    .isPositive();
            assertThat(cluster.ids()).anyMatch(id -> metric(id, "ordo_raft_entries_total{kind=\"shard\"}") > 0);
            assertThat(cluster.ids()).anyMatch(id -> metric(id, "ordo_raft_entries_total{kind=\"metadata\"}") > 0);

            List<BrokerStatus> brokers = status().brokers();
            assertThat(brokers).extracting(BrokerStatus::rack).containsExactly("r1", "r2", "r3");
            assertThat(brokers).extracting(BrokerStatus::replicas).containsOnly(3);
            assertThat(brokers)
                    .extracting(broker -> broker.traffic().appendedRecords())
                    .containsExactly(0L, 3L, 0L);
        });
    }

    private void everyMetricIsDocumented() throws IOException {
        String page = Files.readString(Path.of("../docs/operations.md"));
        List<String> names = Pattern.compile("(?m)^# TYPE (ordo_\\w+?)(_max)? ")
                .matcher(cluster.get(2, "/metrics").body())
                .results()
                .map(type -> type.group(1))
                .toList();

        assertThat(names)
                .isNotEmpty()
                .allMatch(name -> page.contains("`" + name + "`") || page.contains("`" + name + "{"));
    }

    private void oneBrokerIsMissed() {
        ClusterStatus status = status();
        assertThat(status.verdict()).isEqualTo(Verdict.DEGRADED);
        assertThat(status.brokers()).extracting(BrokerStatus::state).containsExactly("up", "up", "down");
        assertThat(String.join("\n", status.problems())).contains("Broker 3 is down", "broker 3: orders/0, orders/1");
        assertThat(metric(1, "ordo_cluster_brokers_down")).isEqualTo(1);
        assertThat(metric(1, "ordo_cluster_shards_under_replicated")).isEqualTo(2);
        assertThat(metric(1, "ordo_cluster_healthy")).isZero();
    }

    private void theMajorityIsMissed() {
        ClusterStatus status = status();
        assertThat(status.verdict()).isEqualTo(Verdict.UNAVAILABLE);
        assertThat(String.join("\n", status.problems())).contains("2 shards with no leader", "start brokers 2, 3");
        assertThat(metric(1, "ordo_cluster_shards_leaderless")).isEqualTo(2);
        assertThat(metric(1, "ordo_cluster_metadata_has_leader")).isZero();
    }

    private ClusterStatus status() {
        byte[] body = cluster.get(1, "/v1/cluster").body().getBytes(StandardCharsets.UTF_8);
        return Json.readResponse(body, ClusterStatus.class);
    }

    private double metric(int broker, String series) {
        return cluster.get(broker, "/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no series " + series));
    }

    private static void eventually(ThrowingRunnable assertions) {
        await().atMost(Duration.ofMinutes(1)).untilAsserted(assertions);
    }
}
