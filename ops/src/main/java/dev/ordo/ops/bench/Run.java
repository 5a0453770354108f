package dev.ordo.ops.bench;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The figures of one stretch of load. */
record Run(Map<Metric, Double> figures) {
    /** NaN if it could not be measured. */
    double get(Metric metric) {
        return figures.getOrDefault(metric, Double.NaN);
    }

    double cpuPerRecord() {
        double brokers = get(Metric.BROKER_CPU_US_PER_RECORD);
        return get(Metric.CLIENT_CPU_US_PER_RECORD) + (Double.isNaN(brokers) ? 0 : brokers);
    }

    String describe(List<Metric> metrics) {
        return metrics.stream()
                .map(metric -> metric.heading() + " " + Metric.format(get(metric)))
                .collect(Collectors.joining(", "));
    }
}
