package dev.ordo.ops.bench;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

    @Override
    public String toString() {
        return Stream.of(
                        Metric.RECORDS_PER_SECOND,
                        Metric.ACK_P50_MS,
                        Metric.ACK_P99_MS,
                        Metric.ACK_MAX_MS,
                        Metric.END_TO_END_P99_MS,
                        Metric.SETTLE_MAX_POLLS,
                        Metric.SETTLE_MAX_MS)
                .filter(figures::containsKey)
                .map(metric -> metric.heading() + " " + Metric.format(get(metric)))
                .collect(Collectors.joining(", "));
    }
}
