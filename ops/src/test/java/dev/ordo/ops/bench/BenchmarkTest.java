package dev.ordo.ops.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.ops.bench.Result.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BenchmarkTest {
    private static final Duration MOMENT = Duration.ofMillis(5);
    private static final Schedule BRIEF = new Schedule(Duration.ZERO, MOMENT, MOMENT, MOMENT, 3, 1 << 20);

    @ParameterizedTest
    @EnumSource(names = {"BULK_GLOBAL", "ONE_WRITER", "MANY_WRITERS", "STEADY"})
    void aWorkloadEndsWithEverythingReadAndItsTopicGone(Workload workload) throws Exception {
        MemoryService service = new MemoryService(sequence -> 1);

        Result result = new Benchmark(service, null, BRIEF, line -> {}).measure(workload);

        assertThat(result.sweep()).hasSize(2);
        assertThat(result.runs()).hasSize(3);
        assertThat(result.median(Metric.RECORDS_PER_SECOND)).isPositive();
        assertThat(service.unread()).isZero();
        assertThat(service.topics).isEmpty();
    }

    @Test
    void anAcknowledgedRecordThatNeverArrivesFailsTheRun() throws Exception {
        MemoryService service = new MemoryService(sequence -> sequence == 31 ? 0 : 1);

        try (BenchTopic topic = new BenchTopic(service, Workload.BULK_GLOBAL, Duration.ofMillis(100));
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
                new Comparison(List.of(Workload.ONE_WRITER), BRIEF, data, line -> {}).run(List.of(sound, faulty));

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
        List<Workload> workloads = List.of(Workload.MANY_WRITERS, Workload.HTTP_SINGLE, Workload.FAN_OUT);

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

        assertThat(Benchmark.best(Workload.BULK_LARGE, List.of(prompt, fast))).isEqualTo(fast.settings());
        assertThat(Benchmark.best(Workload.STEADY, List.of(fast, prompt))).isEqualTo(prompt.settings());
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
