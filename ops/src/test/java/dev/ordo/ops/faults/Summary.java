package dev.ordo.ops.faults;

import static java.util.stream.Collectors.joining;

import dev.ordo.ops.faults.cluster.Effect;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.Exercise;
import dev.ordo.ops.faults.schedule.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What came of one trial, or of several.
 *
 * @param time spent under faults, without the start and the final reads
 */
record Summary(
        Duration time,
        Map<Fault, Long> faults,
        long acknowledged,
        Map<Effect, Long> effects,
        Map<Exercise, Long> exercised,
        List<Anomaly> anomalies) {
    static final Summary NOTHING = new Summary(Duration.ZERO, Map.of(), 0, Map.of(), Map.of(), List.of());

    Summary plus(Summary other) {
        return new Summary(
                time.plus(other.time),
                sum(faults, other.faults),
                acknowledged + other.acknowledged,
                sum(effects, other.effects),
                sum(exercised, other.exercised),
                Stream.concat(anomalies.stream(), other.anomalies.stream()).toList());
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                """
                minutes under faults      %.1f
                faults                    %d
                %swhole-cluster power cuts  %d
                acknowledged records      %,d
                effects
                %sexercised
                %sanomalies                 %d
                %s""",
                time.toMillis() / 60_000.0,
                faults.values().stream().mapToLong(count -> count).sum(),
                rows(faults),
                faults.getOrDefault(Fault.POWER_CUT_ALL, 0L),
                acknowledged,
                rows(effects),
                rows(exercised),
                anomalies.size(),
                anomalies.stream().map(anomaly -> "  " + anomaly + "\n").collect(joining()));
    }

    static String words(Enum<?> name) {
        return name.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static String rows(Map<? extends Enum<?>, Long> counts) {
        return new TreeMap<>(counts)
                .entrySet().stream()
                        .map(row -> String.format(Locale.ROOT, "  %-24s%,d\n", words(row.getKey()), row.getValue()))
                        .collect(joining());
    }

    private static <K extends Enum<K>> Map<K, Long> sum(Map<K, Long> some, Map<K, Long> more) {
        Map<K, Long> sum = new TreeMap<>(some);
        more.forEach((key, count) -> sum.merge(key, count, Long::sum));
        return sum;
    }
}
