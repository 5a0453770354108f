package dev.ordo.ops.bench;

import io.vertx.core.http.HttpClientResponse;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Asks each broker what a monitoring system would. */
record Monitor(HttpBrokers http) {
    private static final Duration PAUSE = Duration.ofMillis(250);
    private static final Map<Metric, String> WATCHED =
            Map.of(Metric.METRICS_MAX_MS, "/metrics", Metric.STATUS_MAX_MS, "/v1/cluster");

    List<Counters> counters() {
        return IntStream.range(0, http.count())
                .mapToObj(broker -> new Counters(get(broker, "/metrics").lines().toList()))
                .toList();
    }

    /** The longest that any broker takes over each whole answer, the first included. */
    Map<Metric, Double> watch(Duration duration) throws InterruptedException {
        Map<Metric, Double> longest = new EnumMap<>(Metric.class);
        long end = System.nanoTime() + duration.toNanos();
        for (int turn = 0; turn < http.count() || System.nanoTime() - end < 0; turn++) {
            for (Map.Entry<Metric, String> page : WATCHED.entrySet()) {
                long start = System.nanoTime();
                get(turn, page.getValue());
                longest.merge(page.getKey(), (System.nanoTime() - start) / 1e6, Math::max);
            }
            Thread.sleep(PAUSE.toMillis());
        }
        return longest;
    }

    private String get(int broker, String path) {
        CompletableFuture<String> text = new CompletableFuture<>();
        http.execute(() -> http.get(broker, path, "*/*")
                .compose(HttpClientResponse::body)
                .onComplete(body -> text.complete(body.toString()), text::completeExceptionally));
        return text.join();
    }
}
