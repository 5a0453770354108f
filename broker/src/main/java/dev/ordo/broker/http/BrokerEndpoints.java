package dev.ordo.broker.http;

import dev.ordo.broker.core.Cluster;
import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.security.Caller;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The endpoints that are about the broker rather than a topic. */
final class BrokerEndpoints {
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";
    private static final int STATUS_PATIENCE_MILLIS = 500;

    private final Loop loop;
    private final Cluster cluster;
    private final PrometheusMeterRegistry meters;

    BrokerEndpoints(Loop loop, Cluster cluster, PrometheusMeterRegistry meters) {
        this.loop = loop;
        this.cluster = cluster;
        this.meters = meters;
    }

    Future<Response> live() {
        return Future.succeededFuture(Response.json(200, Map.of("status", "live")));
    }

    Future<Response> ready() {
        if (!cluster.ready()) {
            throw new ProblemException(
                    ErrorCode.UNAVAILABLE, "this broker is starting, catching up or stopping; see /v1/cluster");
        }
        return Future.succeededFuture(Response.json(200, Map.of("status", "ready")));
    }

    Future<Response> cluster(Exchange exchange) {
        return new Deadline(loop)
                .await(cluster.status(exchange.caller()::sees))
                .map(status -> Response.json(200, status));
    }

    /** The cluster's gauges show the latest status. If a peer holds a new one up, the one before will do. */
    Future<Response> metrics(Exchange exchange) {
        Caller caller = exchange.caller();
        return Future.fromCompletionStage(cluster.status(), loop.context())
                .timeout(STATUS_PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                .transform(refreshed ->
                        loop.workers().executeBlocking(() -> MetricsFilter.visibleTo(caller, meters.scrape()), false))
                .map(text -> new Response(200, PROMETHEUS_TEXT, Buffer.buffer(text)));
    }
}
