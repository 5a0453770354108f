package dev.ordo.ops.faults.cluster;

import java.util.EnumMap;
import java.util.Map;

/** Counts the effects that the harness sees for itself, and that no broker has a metric for. */
public final class Tally {
    private final Map<Effect, Long> counts = new EnumMap<>(Effect.class);

    public void add(Effect effect, long count) {
        counts.merge(effect, count, Long::sum);
    }

    long of(Effect effect) {
        return counts.getOrDefault(effect, 0L);
    }
}
