package dev.ordo.broker.group;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.Map;

/** The series of one gauge, which one thread fills in rounds. Those past the limit are left out. */
final class Series {
    private static final int MAX_SERIES = 10_000;

    private final MultiGauge gauge;
    private volatile Map<Tags, Long> published = Map.of();
    private Map<Tags, Long> next = new HashMap<>();

    Series(MultiGauge.Builder gauge, MeterRegistry meters) {
        this.gauge = gauge.register(meters);
    }

    void put(Tags tags, long value) {
        if (next.size() < MAX_SERIES) {
            next.put(tags, value);
        }
    }

    /** A series that stays keeps its meter: a scrape that met both it and its replacement would fail. */
    void publish() {
        published = next;
        next = new HashMap<>();
        gauge.register(
                published.keySet().stream().<MultiGauge.Row<?>>map(this::row).toList(), false);
    }

    private MultiGauge.Row<?> row(Tags tags) {
        return MultiGauge.Row.of(tags, this, series -> series.published.getOrDefault(tags, 0L));
    }
}
