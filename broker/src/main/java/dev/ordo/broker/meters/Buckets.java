package dev.ordo.broker.meters;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import java.util.Map;
import java.util.stream.DoubleStream;

/** Makes histograms of the meters whose quantiles matter. With the same bounds everywhere, brokers can be summed. */
public final class Buckets implements MeterFilter {
    private static final double[] NANOS = DoubleStream.of(
                    0.25, 0.5, 1, 2, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000)
            .map(millis -> millis * 1e6)
            .toArray();
    private static final Map<String, double[]> BOUNDS = Map.of(
            "ordo.append.latency", NANOS,
            "ordo.entry.latency", NANOS,
            "ordo.journal.write", NANOS,
            "ordo.entry.records", powersOfFour(1, 10),
            "ordo.entry.size", powersOfFour(256, 9));

    @Override
    public DistributionStatisticConfig configure(Meter.Id id, DistributionStatisticConfig config) {
        double[] bounds = BOUNDS.get(id.getName());
        return bounds == null
                ? config
                : DistributionStatisticConfig.builder()
                        .serviceLevelObjectives(bounds)
                        .build()
                        .merge(config);
    }

    private static double[] powersOfFour(double first, int count) {
        return DoubleStream.iterate(first, bound -> 4 * bound).limit(count).toArray();
    }
}
