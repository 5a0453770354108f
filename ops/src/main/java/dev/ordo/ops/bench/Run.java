package dev.ordo.ops.bench;

import java.util.Map;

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
        return "%s records/s, ack p50 %s ms, p99 %s ms, max %s ms"
                .formatted(
                        Metric.format(get(Metric.RECORDS_PER_SECOND)),
                        Metric.format(get(Metric.ACK_P50_MS)),
                        Metric.format(get(Metric.ACK_P99_MS)),
                        Metric.format(get(Metric.ACK_MAX_MS)));
    }
}
