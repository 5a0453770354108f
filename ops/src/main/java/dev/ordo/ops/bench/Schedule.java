package dev.ordo.ops.bench;

import java.time.Duration;

/**
 * How long each stage of a benchmark takes.
 *
 * @param clusterWarmUp mixed load, once, while the JVMs of a new cluster compile their code
 * @param warmUp the longest that one workload is warmed up; less if it levels off sooner
 * @param sweep the trial of each choice of producer settings
 * @param measure each measured run
 * @param backlogBytes the keys and values that a replay reads
 */
public record Schedule(
        Duration clusterWarmUp, Duration warmUp, Duration sweep, Duration measure, int runs, long backlogBytes) {
    private static final long BACKLOG_BYTES = 2L << 30;

    public static Schedule ofSeconds(int clusterWarmUp, int warmUp, int sweep, int measure, int runs) {
        return new Schedule(
                Duration.ofSeconds(clusterWarmUp),
                Duration.ofSeconds(warmUp),
                Duration.ofSeconds(sweep),
                Duration.ofSeconds(measure),
                runs,
                BACKLOG_BYTES);
    }
}
