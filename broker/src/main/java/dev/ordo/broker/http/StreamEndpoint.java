package dev.ordo.broker.http;

import dev.ordo.broker.core.Logs;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.security.Caller;
import dev.ordo.broker.security.GuardedLogs;
import dev.ordo.broker.stream.StreamConnection;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.ServerWebSocket;
import java.util.UUID;

/** The handshake that turns a connection into a stream. */
final class StreamEndpoint {
    private final Loop loop;
    private final int brokerId;
    private final Backend backend;
    private final Sessions sessions;

    StreamEndpoint(Loop loop, int brokerId, Backend backend, Sessions sessions) {
        this.loop = loop;
        this.brokerId = brokerId;
        this.backend = backend;
        this.sessions = sessions;
    }

    Future<Response> open(Exchange exchange) {
        HttpServerRequest request = exchange.request();
        // Vert.x would refuse a bad handshake too, but not with a problem document.
        if (!request.canUpgradeToWebSocket()
                || !request.headers().contains("sec-websocket-key")
                || !"13".equals(request.getHeader("sec-websocket-version"))) {
            throw ProblemException.invalid(
                    "this path takes only a WebSocket handshake of version 13; over plain HTTP, use /v1/topics");
        }
        UUID clusterId = backend.cluster()
                .clusterId()
                .orElseThrow(() -> new ProblemException(
                        ErrorCode.UNAVAILABLE, "the cluster has not formed yet; start all its founding brokers"));
        exchange.startWriting(); // After the handshake, only the stream itself can refuse.
        return request.toWebSocket()
                .recover(failure -> Future.failedFuture(
                        ProblemException.invalid("the WebSocket handshake failed: " + failure.getMessage())))
                .map(socket -> {
                    start(socket, exchange.caller(), clusterId);
                    return Response.empty(Response.SWITCHED_PROTOCOLS);
                });
    }

    private void start(ServerWebSocket socket, Caller caller, UUID clusterId) {
        Logs logs = backend.gate().isOpen()
                ? loop.logs()
                : new GuardedLogs(loop.logs(), caller, backend.gate().tokens());
        StreamConnection stream = new StreamConnection(socket, loop.context(), logs, loop.budgets());
        stream.start(
                new Message.Hello(Message.VERSION, clusterId, brokerId),
                backend.cluster()::members,
                loop.timeouts().body());
        stream.whenClosed(sessions.open(caller, stream::dismiss));
    }
}
