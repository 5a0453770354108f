package dev.ordo.ops.bench;

import static dev.ordo.ops.bench.MemoryService.workload;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The driver knows the brokers' counters only by name, so only real brokers can show that it still finds them. */
@Tag("long")
class BenchIT {
    private static final Schedule ONCE =
            new Schedule(Duration.ZERO, Duration.ZERO, Duration.ZERO, Duration.ofMillis(50), 1, 0);

    @Test
    void theCountersOfSecuredBrokersReachTheFigures(@TempDir Path data) throws Exception {
        try (Scratch scratch = new Scratch(data, line -> {});
                Service service = new LocalOrdo.Setup(3, true, List.of("-XX:TieredStopAtLevel=1")).start(scratch)) {
            Result result = new Benchmark(service, scratch, ONCE, line -> {}).measure(workload("order-load/1000"));

            assertThat(Metric.COUNTED)
                    .allSatisfy(metric ->
                            assertThat(result.median(metric)).as(metric.name()).isPositive());
        }
    }
}
