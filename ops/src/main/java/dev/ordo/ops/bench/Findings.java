package dev.ordo.ops.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.ordo.ops.terminal.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** What {@code ordo bench} found: a table for each set of headline figures, and one of those that most workloads have. */
record Findings(List<Result> results) {
    String text() {
        return render(Table::text);
    }

    /** Returns the files that it wrote. */
    List<Path> writeTo(Path directory) throws IOException {
        List<Path> files = new ArrayList<>();
        files.add(Files.writeString(directory.resolve("bench.md"), render(Table::markdown)));
        Map<String, List<Chart.Point>> curves = lingerCurves();
        if (!curves.isEmpty()) {
            Chart chart = new Chart("records a second", "median time to acknowledge, ms", curves);
            files.add(Files.writeString(directory.resolve("linger.svg"), chart.svg()));
        }
        return files;
    }

    private String render(Function<Table, String> style) {
        Table details = Result.table("workload");
        results.forEach(result -> result.addTo(details, result.workload()));
        Stream<Table> headlines = results.stream()
                .collect(groupingBy(result -> result.workload().headlines(), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(Findings::headlines);
        return Stream.concat(headlines, Stream.of(details)).map(style).collect(joining("\n"));
    }

    private static Table headlines(List<Result> alike) {
        List<Metric> metrics = alike.get(0).workload().headlines();
        Table table = new Table(row("workload", metrics, Metric::heading));
        alike.forEach(result -> table.add((Object[]) row(
                result.workload().name(),
                metrics,
                metric -> result.spread(metric).toString())));
        for (Result ours : alike) {
            for (Result base : alike) {
                if (Workloads.isComparedWithItsFamily(ours.workload()) && !base.equals(ours)) {
                    String label = "%s over %s"
                            .formatted(ours.workload().member(), base.workload().member());
                    table.add((Object[])
                            row(label, metrics, metric -> Metric.format(ours.median(metric) / base.median(metric))));
                }
            }
        }
        return table;
    }

    private static String[] row(String label, List<Metric> metrics, Function<Metric, String> cell) {
        return Stream.concat(Stream.of(label), metrics.stream().map(cell)).toArray(String[]::new);
    }

    private Map<String, List<Chart.Point>> lingerCurves() {
        Map<String, List<Chart.Point>> curves = new LinkedHashMap<>();
        for (Result result : results) {
            Workload workload = result.workload();
            if (workload.family().equals(Workloads.LINGER)) {
                String name = "linger_ms "
                        + requireNonNull(workload.topic().settings().batch()).lingerMs();
                curves.computeIfAbsent(name, none -> new ArrayList<>())
                        .add(new Chart.Point(
                                result.median(Metric.RECORDS_PER_SECOND),
                                result.median(Metric.ACK_P50_MS),
                                workload.producers() + " writers"));
            }
        }
        return curves;
    }
}
