package dev.ordo.ops.bench;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ordo.ops.bench.Result.Spread;
import dev.ordo.ops.terminal.Table;
import dev.ordo.protocol.Units;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The outcome of a {@link Comparison}, as text, Markdown and JSON. */
public final class Report {
    private static final int FORMAT_VERSION = 1;

    private final Map<String, String> setting = new LinkedHashMap<>();
    private final Set<String> systems = new LinkedHashSet<>();
    private final Map<Workload, Map<String, Result>> results = new LinkedHashMap<>();
    private final Set<Map.Entry<String, Workload>> unable = new HashSet<>();
    private final List<String> failures = new ArrayList<>();

    private @Nullable Machine machine;

    Report(Schedule schedule) {
        describe("runs", schedule.runs() + " of " + Units.formatDuration(schedule.measure()));
        describe("cores", String.valueOf(Runtime.getRuntime().availableProcessors()));
        describe("os", System.getProperty("os.name") + " " + System.getProperty("os.arch"));
        describe("java", System.getProperty("java.version"));
    }

    public void describe(String name, String value) {
        setting.put(name, value);
    }

    void describe(Machine measured) {
        machine = measured;
        describe("machine", measured.toString());
    }

    void add(String system, Result result) {
        systems.add(system);
        results.computeIfAbsent(result.workload(), workload -> new LinkedHashMap<>())
                .put(system, result);
    }

    void addUnable(String system, Workload workload) {
        unable.add(Map.entry(system, workload));
    }

    void addFailure(String system, Workload workload, String reason) {
        systems.add(system);
        failures.add("%s, %s: %s".formatted(system, workload, reason));
    }

    public List<String> failures() {
        return failures;
    }

    public String text() {
        return render(Table::text);
    }

    public String markdown() {
        return render(Table::markdown);
    }

    /** Each workload's ratios by its first headline. */
    public String svg() {
        Map<String, Map<String, Spread>> rows = new LinkedHashMap<>();
        results.forEach((workload, bySystem) -> peers().forEach(peer -> ratio(
                        bySystem, peer, workload.headlines().get(0))
                .ifPresent(ratio -> rows.computeIfAbsent(workload.name(), none -> new LinkedHashMap<>())
                        .put(peer, ratio))));
        return new RatioChart(peers(), rows).svg();
    }

    public String json() {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("format", FORMAT_VERSION);
        setting.forEach(json.putObject("setting")::put);
        ArrayNode ratios = json.putArray("ratios");
        ArrayNode all = json.putArray("results");
        results.forEach((workload, bySystem) -> {
            bySystem.forEach(
                    (system, result) -> all.addObject().put("system", system).setAll(result.toJson()));
            for (Metric metric : workload.headlines()) {
                for (String peer : peers()) {
                    ratio(bySystem, peer, metric)
                            .ifPresent(ratio -> ratios.addObject()
                                    .put("workload", workload.toString())
                                    .put("metric", metric.jsonName())
                                    .put("against", peer)
                                    .put("median", ratio.median())
                                    .put("min", ratio.min())
                                    .put("max", ratio.max()));
                }
            }
        });
        failures.forEach(json.putArray("failures")::add);
        return json.toPrettyString() + "\n";
    }

    private String render(Function<Table, String> style) {
        List<String> parts = new ArrayList<>();
        parts.add(pairs(setting, ": ", "; ") + "\n");
        parts.add("Median (range). Above 1, a ratio favours Ordo; its range pairs the best runs with the worst.\n");
        parts.add(style.apply(headlines()));
        results.values().stream()
                .flatMap(bySystem -> bySystem.values().stream())
                .filter(result -> !result.measuredAs().equals(result.workload()))
                .map(result -> "In %s, the other systems' figures are those of %s through their own clients.\n"
                        .formatted(result.workload(), result.measuredAs()))
                .distinct()
                .forEach(parts::add);
        if (machine != null) {
            parts.add("Ordo against what the machine allows.\n");
            parts.add(style.apply(limits(machine)));
        }
        parts.add("Medians. CPU and disk bytes are those of all brokers together.\n");
        parts.add(style.apply(details()));
        parts.add("Warm-up, and the producer settings that won their sweep.\n");
        parts.add(style.apply(preparation()));
        failures.forEach(failure -> parts.add("FAILED: " + failure + "\n"));
        return String.join("\n", parts);
    }

    private Table headlines() {
        List<String> heading = new ArrayList<>(List.of("workload", "measure"));
        heading.addAll(systems);
        peers().forEach(peer -> heading.add("against " + peer));
        Table table = new Table(heading.toArray(String[]::new));
        results.forEach((workload, bySystem) -> {
            for (Metric metric : workload.headlines()) {
                List<Object> row = new ArrayList<>(List.of(workload, metric.heading()));
                systems.forEach(system -> row.add(cell(system, workload, spread(bySystem, system, metric))));
                peers().forEach(peer -> row.add(cell(peer, workload, ratio(bySystem, peer, metric))));
                table.add(row.toArray());
            }
        });
        return table;
    }

    private Table limits(Machine measured) {
        Table table = new Table("workload", "measure", "limit", "set by", "share reached");
        results.forEach((workload, bySystem) -> measured.limitOf(workload).ifPresent(limit -> {
            Metric metric = workload.headlines().get(0);
            spread(bySystem, Comparison.ORDO, metric)
                    .ifPresent(ours -> table.add(
                            workload,
                            metric.heading(),
                            Metric.format(limit.figure()),
                            limit.cause(),
                            Math.round(100 * metric.advantage(ours.median(), limit.figure())) + "%"));
        }));
        return table;
    }

    private Table details() {
        Table table = Result.table("workload", "system");
        results.forEach(
                (workload, bySystem) -> bySystem.forEach((system, result) -> result.addTo(table, workload, system)));
        return table;
    }

    private Table preparation() {
        Table table = new Table("workload", "system", "warm-up", "producer");
        results.forEach((workload, bySystem) -> bySystem.forEach((system, result) -> table.add(
                workload,
                system,
                result.warmUp(),
                result.settings().isEmpty() ? "defaults" : pairs(result.settings(), "=", " "))));
        return table;
    }

    private List<String> peers() {
        return systems.contains(Comparison.ORDO)
                ? systems.stream().filter(name -> !name.equals(Comparison.ORDO)).toList()
                : List.of();
    }

    private static Optional<Spread> spread(Map<String, Result> bySystem, String system, Metric metric) {
        return Optional.ofNullable(bySystem.get(system)).map(result -> result.spread(metric));
    }

    private static Optional<Spread> ratio(Map<String, Result> bySystem, String peer, Metric metric) {
        return spread(bySystem, Comparison.ORDO, metric)
                .flatMap(ours -> spread(bySystem, peer, metric).map(theirs -> ours.advantage(metric, theirs)));
    }

    private String cell(String system, Workload workload, Optional<Spread> figure) {
        return figure.map(Spread::toString).orElse(unable.contains(Map.entry(system, workload)) ? "-" : "failed");
    }

    private static String pairs(Map<String, String> map, String within, String between) {
        return map.entrySet().stream()
                .map(entry -> entry.getKey() + within + entry.getValue())
                .collect(Collectors.joining(between));
    }
}
