package dev.ordo.ops.bench;

import static dev.ordo.ops.bench.MemoryService.workload;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
    private final Report report = new Report(Schedule.ofSeconds(0, 0, 0, 8, 3));

    @Test
    void aRatioIsOfMediansAndItsRangePairsBestWithWorst() {
        report.add("ordo", result(workload("bulk-global"), Map.of(), 1_200_000, 800_000, 1_000_000));
        report.add("peer", result(workload("bulk-global"), Map.of(), 400_000, 500_000, 200_000));

        assertThat(report.markdown())
                .contains("| 1,000,000 (800,000 to 1,200,000) | 400,000 (200,000 to 500,000) | 2.5 (1.6 to 6.0) |");
    }

    @Test
    void halfTheLatencyIsTwiceAsGood() throws IOException {
        report.add("ordo", result(workload("one-writer"), Map.of(), 0.5, 0.25, 1));
        report.add("peer", result(workload("one-writer"), Map.of(), 1, 1, 1));

        JsonNode ratio = json().at("/ratios/0");
        assertThat(ratio.get("metric").asText()).isEqualTo("ack_p50_ms");
        assertThat(List.of("min", "median", "max"))
                .map(field -> ratio.get(field).asDouble())
                .containsExactly(1.0, 2.0, 4.0);
    }

    @Test
    void theWinningSettingsAreOnRecord() throws IOException {
        report.add("peer", result(workload("steady"), Map.of("linger.ms", "5"), 30));

        assertThat(report.text()).contains("linger.ms=5").doesNotContain("against");
        assertThat(json().at("/results/0/producer_settings/linger.ms").asText()).isEqualTo("5");
    }

    @Test
    void whatWasNotMeasuredIsLeftOutOfTheJson() throws IOException {
        report.add("ordo", result(workload("bulk-global"), Map.of(), 100));

        assertThat(json().at("/results/0").fieldNames())
                .toIterable()
                .contains("workload", "records_per_second")
                .doesNotContain("disk_bytes_per_record");
    }

    private JsonNode json() throws IOException {
        return new ObjectMapper().readTree(report.json());
    }

    private static Result result(Workload workload, Map<String, String> settings, double... headlines) {
        List<Run> runs = Arrays.stream(headlines)
                .mapToObj(figure -> new Run(Map.of(workload.headlines().get(0), figure)))
                .toList();
        return new Result(workload, new WarmUp(Duration.ofSeconds(8), true), List.of(), settings, runs);
    }
}
