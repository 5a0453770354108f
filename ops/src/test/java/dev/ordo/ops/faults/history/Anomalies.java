package dev.ordo.ops.faults.history;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Keeps the first few anomalies of each kind, since one bug can cause millions. Thread-safe. */
public final class Anomalies {
    private static final int KEPT_PER_KIND = 5;

    private final Map<Anomaly.Kind, List<Anomaly>> kept = new EnumMap<>(Anomaly.Kind.class);

    public synchronized void add(Anomaly.Kind kind, Supplier<String> evidence) {
        List<Anomaly> ofKind = kept.computeIfAbsent(kind, unused -> new ArrayList<>());
        if (ofKind.size() < KEPT_PER_KIND) {
            ofKind.add(new Anomaly(kind, evidence.get()));
        }
    }

    public synchronized List<Anomaly> list() {
        return kept.values().stream().flatMap(List::stream).toList();
    }
}
