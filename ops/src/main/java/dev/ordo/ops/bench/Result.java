package dev.ordo.ops.bench;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ordo.ops.terminal.Table;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** One system's measured runs of one workload, and how their producer settings were chosen. */
record Result(
        Workload workload,
        Workload measuredAs,
        WarmUp warmUp,
        List<Trial> sweep,
        Map<String, String> settings,
        List<Run> runs) {
    Result(Workload workload, WarmUp warmUp, List<Trial> sweep, Map<String, String> settings, List<Run> runs) {
        this(workload, workload, warmUp, sweep, settings, runs);
    }

    record Trial(Map<String, String> settings, Run run) {}

    /** A figure over several runs. */
    record Spread(double median, double min, double max) {
        /** Runs of two systems do not come in pairs, so the range is that of all possible pairs. */
        Spread advantage(Metric metric, Spread theirs) {
            double oneEnd = metric.advantage(min, theirs.max);
            double otherEnd = metric.advantage(max, theirs.min);
            return new Spread(
                    metric.advantage(median, theirs.median), Math.min(oneEnd, otherEnd), Math.max(oneEnd, otherEnd));
        }

        @Override
        public String toString() {
            String range = " (%s to %s)".formatted(Metric.format(min), Metric.format(max));
            return Metric.format(median) + (min < max ? range : "");
        }
    }

    /** The same figures, standing in for another workload. */
    Result as(Workload other) {
        return new Result(other, measuredAs, warmUp, sweep, settings, runs);
    }

    Spread spread(Metric metric) {
        double[] sorted =
                runs.stream().mapToDouble(run -> run.get(metric)).sorted().toArray();
        int last = sorted.length - 1;
        return new Spread((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
    }

    double median(Metric metric) {
        return spread(metric).median();
    }

    /** An empty table with these columns and then one for each metric. */
    static Table table(String... labels) {
        return new Table(
                Stream.concat(Stream.of(labels), Metric.COLUMNS.stream().map(Metric::heading))
                        .toArray(String[]::new));
    }

    void addTo(Table table, Object... labels) {
        Stream<String> medians = Metric.COLUMNS.stream().map(metric -> Metric.format(median(metric)));
        table.add(Stream.concat(Stream.of(labels), medians).toArray());
    }

    /** The medians at the top level, and then everything behind them. */
    ObjectNode toJson() {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("workload", workload.toString());
        if (!measuredAs.equals(workload)) {
            json.put("measured_as", measuredAs.toString());
        }
        putFigures(json, this::median);
        json.put("warm_up_seconds", warmUp.duration().toMillis() / 1e3).put("level", warmUp.level());
        ArrayNode runsJson = json.putArray("runs");
        runs.forEach(run -> putFigures(runsJson.addObject(), run::get));
        if (!settings.isEmpty()) {
            putSettings(json, settings);
            ArrayNode sweepJson = json.putArray("sweep");
            for (Trial trial : sweep) {
                ObjectNode trialJson = sweepJson.addObject();
                putSettings(trialJson, trial.settings());
                putFigures(trialJson, trial.run()::get);
            }
        }
        return json;
    }

    private static void putSettings(ObjectNode json, Map<String, String> settings) {
        settings.forEach(json.putObject("producer_settings")::put);
    }

    private static void putFigures(ObjectNode json, ToDoubleFunction<Metric> figures) {
        for (Metric metric : Metric.values()) {
            double figure = figures.applyAsDouble(metric);
            if (Double.isFinite(figure)) {
                json.put(metric.jsonName(), Math.round(figure * 1000) / 1000.0);
            }
        }
    }
}
