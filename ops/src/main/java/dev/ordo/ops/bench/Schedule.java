package dev.ordo.ops.bench;

import java.time.Duration;

/**
 * How long each stage of a benchmark takes.
 *
 * @param clusterWarmUp mixed load, once, while the JVMs of a new cluster compile their code
 * @param warmUp the longest that one workload is warmed up; less if it levels off sooner
 * @param sweep the trial of each choice of producer settings
 * @param measure each measured run
 */
public record Schedule(Duration clusterWarmUp, Duration warmUp, Duration sweep, Duration measure, int runs) {
    public static Schedule ofSeconds(int clusterWarmUp, int warmUp, int sweep, int measure, int runs) {
        return new Schedule(
                Duration.ofSeconds(clusterWarmUp),
                Duration.ofSeconds(warmUp),
                Duration.ofSeconds(sweep),
                Duration.ofSeconds(measure),
                runs);
    }
}
