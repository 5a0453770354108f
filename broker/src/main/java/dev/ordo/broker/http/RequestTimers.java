package dev.ordo.broker.http;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Times requests. No label holds anything that a client chose, so clients cannot make the series multiply. */
final class RequestTimers {
    static final String NO_ROUTE = "unmatched";

    private static final Set<HttpMethod> METHODS = Set.of(
            HttpMethod.GET, HttpMethod.HEAD, HttpMethod.POST, HttpMethod.PUT, HttpMethod.PATCH, HttpMethod.DELETE);
    private static final Duration[] BUCKETS = LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 1_000, 10_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private record Labels(String route, String method, int status) {}

    private final MeterRegistry meters;
    private final Map<Labels, Timer> timers = new HashMap<>();

    RequestTimers(MeterRegistry meters) {
        this.meters = meters;
    }

    void record(String route, HttpMethod method, int status, long nanos) {
        Labels labels = new Labels(route, METHODS.contains(method) ? method.name() : "other", status);
        timers.computeIfAbsent(labels, this::register).record(nanos, TimeUnit.NANOSECONDS);
    }

    private Timer register(Labels labels) {
        return Timer.builder("ordo.http.requests")
                .description("Time from a request's head to its answer, a long poll's wait included")
                .tags("route", labels.route, "method", labels.method, "status", Integer.toString(labels.status))
                .serviceLevelObjectives(BUCKETS)
                .register(meters);
    }
}
