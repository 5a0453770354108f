package dev.ordo.ops.bench;

import static dev.ordo.ops.bench.MemoryService.workload;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.w3c.dom.Element;

class FindingsTest {
    @Test
    void severalShardsAreAlsoGivenAsAMultipleOfOne() {
        Findings findings =
                new Findings(List.of(result("order-ack/global-1", 900, 0.5), result("order-ack/global-6", 400, 1.1)));

        assertThat(findings.text())
                .containsPattern("global-6 over global-1 +2.2 ")
                .doesNotContain("global-1 over");
    }

    @Test
    void theChartHasACurveForEachLingerOnLogarithmicAxes(@TempDir Path out) throws Exception {
        new Findings(List.of(
                        result("linger/0ms-4", 1_000, 1),
                        result("linger/0ms-32", 100_000, 1),
                        result("linger/5ms-4", 10_000, 8)))
                .writeTo(out);

        Document svg = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(out.resolve("linger.svg").toFile());
        assertThat(List.of(0, 1))
                .map(curve -> ((Element) svg.getElementsByTagName("polyline").item(curve)).getAttribute("points"))
                .containsExactly("111,329 579,329", "345,71");
        assertThat(out.resolve("bench.md")).content().contains("| linger/5ms-4 ");
    }

    private static Result result(String name, double rate, double medianAck) {
        Run run = new Run(Map.of(Metric.RECORDS_PER_SECOND, rate, Metric.ACK_P50_MS, medianAck));
        return new Result(workload(name), new WarmUp(Duration.ZERO, true), List.of(), Map.of(), List.of(run));
    }
}
