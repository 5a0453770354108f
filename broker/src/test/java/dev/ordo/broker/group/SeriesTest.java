package dev.ordo.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;

class SeriesTest {
    @Test
    void aSeriesThatStaysKeepsItsMeterAndOneThatEndsIsRemoved() {
        MeterRegistry meters = new SimpleMeterRegistry();
        Series lag = new Series(MultiGauge.builder("lag"), meters);
        lag.put(Tags.of("group", "stays"), 1);
        lag.put(Tags.of("group", "ends"), 2);
        lag.publish();
        Gauge first = meters.get("lag").tag("group", "stays").gauge();

        lag.put(Tags.of("group", "stays"), 3);
        lag.publish();

        assertThat(meters.getMeters()).singleElement().isSameAs(first);
        assertThat(first.value()).isEqualTo(3);
    }
}
