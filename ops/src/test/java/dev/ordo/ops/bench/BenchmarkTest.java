package dev.ordo.ops.bench;

import static dev.ordo.ops.bench.MemoryService.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.ops.bench.Result.Trial;
import dev.ordo.ops.terminal.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BenchmarkTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Duration MOMENT = Duration.ofMillis(5);
    private static final Schedule BRIEF = new Schedule(Duration.ZERO, MOMENT, MOMENT, MOMENT, 3, 1 << 20);

    @ParameterizedTest
    @ValueSource(strings = {"bulk-global", "one-writer", "many-writers", "steady", "order-bulk/global-6"})
    void aWorkloadEndsWithEverythingReadAndItsTopicGone(String name) throws Exception {
        MemoryService service = new MemoryService(sequence -> 1);

        Result result = new Benchmark(service, null, BRIEF, line -> {}).measure(workload(name));

        assertThat(result.sweep()).hasSize(2);
        assertThat(result.runs()).hasSize(3);
        assertThat(result.median(Metric.RECORDS_PER_SECOND)).isPositive();
        assertThat(service.unread()).isZero();
        assertThat(service.topics).isEmpty();
    }

    @Test
    void theCostOfOrderIsThatOfExactlyAThousandRecords() throws Exception {
        MemoryService service = new MemoryService(sequence -> 1);

        try (BenchTopic topic = new BenchTopic(service, workload("order-cost/10"), PATIENCE);
                Load load = new Load(service, topic, Map.of())) {
            load.run(Duration.ofDays(1));

            assertThat(topic.records()).isEqualTo(1_000);
        }
    }

    @Test
    void aRunBesideATaskHasThatTasksFiguresOrItsFailure() throws Exception {
        MemoryService service = new MemoryService(sequence -> 1);

        try (BenchTopic topic = new BenchTopic(service, workload("rolling-restart"), PATIENCE);
                Load load = new Load(service, topic, Map.of())) {
            assertThat(load.during(() -> Map.of(Metric.STATUS_MAX_MS, 7.0)).figures())
                    .containsEntry(Metric.STATUS_MAX_MS, 7.0)
                    .containsKey(Metric.ACK_MAX_MS);
            assertThatThrownBy(() -> load.during(() -> {
                        throw new Failure("a broker did not come back");
                    }))
                    .hasMessage("a broker did not come back");
        }
    }

    @Test
    void aFamilysNameStandsForAllOfItsMembers() {
        assertThat(Workloads.named("Order-Cost"))
                .map(Workload::name)
                .containsExactly("order-cost/1", "order-cost/10", "order-cost/100");
        assertThat(Workloads.named("order-cost/1")).hasSize(1);
        assertThatThrownBy(() -> Workloads.named("order")).hasMessageContaining("order-load, order-cost, linger,");
    }

    @Test
    void aCounterIsTheSumOfItsSeriesAndNeverSilentlyZero() {
        Counters counters = new Counters(List.of(
                "# TYPE ordo_peer_bytes_total counter",
                "ordo_peer_bytes_total{direction=\"sent\"} 1.5E3",
                "ordo_peer_bytes_total{direction=\"received\"} 20.0",
                "ordo_client_bytes_total 3.0",
                "ordo_raft_entries_total{kind=\"shard\"} 9.0",
                "ordo_raft_entries_total{kind=\"sequencer\"} 4.0"));

        assertThat(counters.networkBytes()).isEqualTo(1523);
        assertThat(counters.entries("sequencer")).isEqualTo(4);
        assertThatThrownBy(counters::peerMessagesSent).hasMessageContaining("lacks ordo_peer_messages_total");
    }

    @Test
    void anAcknowledgedRecordThatNeverArrivesFailsTheRun() throws Exception {
        MemoryService service = new MemoryService(sequence -> sequence == 31 ? 0 : 1);

        try (BenchTopic topic = new BenchTopic(service, workload("bulk-global"), Duration.ofMillis(100));
                Load load = new Load(service, topic, Map.of())) {
            assertThatThrownBy(load::prime).hasMessageContaining("records are missing");
        }
    }

    @Test
    void aRepeatedRecordFailsItsSystemAndLeavesNoFigureOrFile(@TempDir Path data)
            throws IOException, InterruptedException {
        Contender sound = new Contender("ordo", scratch -> new MemoryService(sequence -> 1));
        Contender faulty = new Contender("peer", scratch -> new MemoryService(sequence -> sequence == 5 ? 2 : 1));

        Report report =
                new Comparison(List.of(workload("one-writer")), BRIEF, data, line -> {}).run(List.of(sound, faulty));

        assertThat(report.failures())
                .singleElement()
                .asString()
                .startsWith("peer, one-writer: record 5 was read twice");
        assertThat(report.markdown()).containsPattern("\\| failed +\\| failed +\\|");
        assertThat(data).isEmptyDirectory();
    }

    @Test
    void aSystemWithNoHttpRunsItsOwnClientOnceInItsPlace(@TempDir Path data) throws IOException, InterruptedException {
        List<String> progress = new ArrayList<>();
        List<Workload> workloads = List.of(workload("many-writers"), workload("http-single"), workload("fan-out"));

        Report report = new Comparison(workloads, BRIEF, data, progress::add)
                .run(List.of(new Contender("peer", scratch -> new MemoryService(sequence -> 1))));

        assertThat(report.failures()).isEmpty();
        assertThat(report.text())
                .contains("In http-single, the other systems' figures are those of many-writers")
                .doesNotContain("fan-out");
        assertThat(progress).filteredOn(line -> line.contains("run 1 of 3")).hasSize(1);
    }

    @Test
    void theSweepIsWonOnTheWorkloadsOwnMeasure() {
        Trial fast = new Trial(
                Map.of("linger", "5"), new Run(Map.of(Metric.RECORDS_PER_SECOND, 900.0, Metric.ACK_P99_MS, 9.0)));
        Trial prompt = new Trial(
                Map.of("linger", "0"), new Run(Map.of(Metric.RECORDS_PER_SECOND, 100.0, Metric.ACK_P99_MS, 1.0)));

        assertThat(Benchmark.best(workload("bulk-large"), List.of(prompt, fast)))
                .isEqualTo(fast.settings());
        assertThat(Benchmark.best(workload("steady"), List.of(fast, prompt))).isEqualTo(prompt.settings());
    }

    @Test
    void warmUpGoesOnWhileTheRateRisesOrRecordsGetCheaper() {
        assertThat(WarmUp.isLevel(List.of(slice(100, 9), slice(100, 9), slice(110, 9), slice(120, 9))))
                .isFalse();
        assertThat(WarmUp.isLevel(List.of(slice(100, 9), slice(100, 9), slice(100, 8), slice(100, 7))))
                .isFalse();
        assertThat(WarmUp.isLevel(List.of(slice(10, 90), slice(100, 9), slice(102, 9), slice(99, 9), slice(104, 9))))
                .isTrue();
    }

    private static Run slice(double rate, double cpuPerRecord) {
        return new Run(Map.of(Metric.RECORDS_PER_SECOND, rate, Metric.CLIENT_CPU_US_PER_RECORD, cpuPerRecord));
    }
}
