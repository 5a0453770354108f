package dev.ordo.broker.http;

import dev.ordo.broker.core.Cluster;
import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.security.Caller;
import dev.ordo.broker.stream.StreamConnection;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** The endpoints that are about the broker rather than a topic. */
final class BrokerEndpoints {
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";
    private static final int STATUS_PATIENCE_MILLIS = 500;

    private final Loop loop;
    private final int brokerId;
    private final Cluster cluster;
    private final PrometheusMeterRegistry meters;

    BrokerEndpoints(Loop loop, int brokerId, Cluster cluster, PrometheusMeterRegistry meters) {
        this.loop = loop;
        this.brokerId = brokerId;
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

    Future<Response> cluster() {
        return new Deadline(loop).await(cluster.status()).map(status -> Response.json(200, status));
    }

    Future<Response> cluster(Exchange exchange) {
        return new Deadline(loop)
                .await(cluster.status(exchange.caller()::sees))
                .map(status -> Response.json(200, status));
    }

    Future<Response> metrics() {
        return metrics(Caller.ANYONE);
    }

    Future<Response> metrics(Exchange exchange) {
        return metrics(exchange.caller());
    }

    /** The cluster's gauges show the latest status. If a peer holds a new one up, the one before will do. */
    private Future<Response> metrics(Caller caller) {
        return Future.fromCompletionStage(cluster.status(), loop.context())
                .timeout(STATUS_PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                .transform(refreshed ->
                        loop.workers().executeBlocking(() -> MetricsFilter.visibleTo(caller, meters.scrape()), false))
                .map(text -> new Response(200, PROMETHEUS_TEXT, Buffer.buffer(text)));
    }

    Future<Response> stream(Exchange exchange) {
        HttpServerRequest request = exchange.request();
        // Vert.x would refuse a bad handshake too, but not with a problem document.
        if (!request.canUpgradeToWebSocket()
                || !request.headers().contains("sec-websocket-key")
                || !"13".equals(request.getHeader("sec-websocket-version"))) {
            throw ProblemException.invalid(
                    "this path takes only a WebSocket handshake of version 13; over plain HTTP, use /v1/topics");
        }
        UUID clusterId = cluster.clusterId()
                .orElseThrow(() -> new ProblemException(
                        ErrorCode.UNAVAILABLE, "the cluster has not formed yet; start all its founding brokers"));
        return request.toWebSocket()
                .recover(failure -> Future.failedFuture(
                        ProblemException.invalid("the WebSocket handshake failed: " + failure.getMessage())))
                .map(socket -> {
                    new StreamConnection(socket, loop.context(), loop.logs(), loop.budgets())
                            .start(
                                    new Message.Hello(Message.VERSION, clusterId, brokerId),
                                    loop.timeouts().body());
                    return Response.empty(Response.SWITCHED_PROTOCOLS);
                });
    }
}
