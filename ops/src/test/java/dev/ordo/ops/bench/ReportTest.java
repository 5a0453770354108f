package dev.ordo.ops.bench;

import static dev.ordo.ops.bench.MemoryService.workload;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringReader;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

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

    @Test
    void theChartHasABarFromLevelToEachRatio() throws Exception {
        report.add("ordo", result(workload("bulk-global"), Map.of(), 400));
        report.add("peer", result(workload("bulk-global"), Map.of(), 100));
        report.add("ordo", result(workload("one-writer"), Map.of(), 2));
        report.add("peer", result(workload("one-writer"), Map.of(), 1));

        NodeList boxes = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(report.svg())))
                .getElementsByTagName("rect");

        assertThat(List.of(1, 2))
                .map(bar -> (Element) boxes.item(bar))
                .map(bar -> bar.getAttribute("x") + "+" + bar.getAttribute("width"))
                .containsExactly("400+140", "330+70");
    }

    @Test
    void eachWorkloadIsHeldAgainstWhatBoundsIt() {
        report.describe(new Machine(0.1, 0.05, 324, 1_032, 10_320));
        report.add("ordo", result(workload("bulk-global"), Map.of(), 500_000));
        report.add("ordo", result(workload("one-writer"), Map.of(), 0.8));
        report.add("ordo", result(workload("many-writers"), Map.of(), 32_000));
        report.add("ordo", result(workload("replay-uncached"), Map.of(), 750_000));

        assertThat(report.text())
                .containsPattern("bulk-global +records/s +1,000,000 +writing each replica once +50%")
                .containsPattern("one-writer +ack p50 ms +0.2\\d* +an fsync and two round trips +25%")
                .containsPattern("many-writers +records/s +320,000 +an fsync and two round trips +10%")
                .containsPattern("replay-uncached +records/s +1,000,000 +reading the disk +75%");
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
