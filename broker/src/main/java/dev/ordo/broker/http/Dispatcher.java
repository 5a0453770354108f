package dev.ordo.broker.http;

import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Units;
import io.netty.handler.codec.TooLongFrameException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;

/** Takes each request of one event loop past the guards to its endpoint, and sees that it gets exactly one answer. */
final class Dispatcher {
    /** For the request line, and again for the headers. The longest cursor of 1,000 shards takes under 14 KiB. */
    static final int MAX_HEAD_BYTES = 16 << 10;

    private final Loop loop;
    private final Routes routes;
    private final SiteGuard guard;
    private final TokenGuard tokens;
    private final Connections connections;
    private final RequestTimers timers;

    Dispatcher(
            Loop loop,
            Routes routes,
            SiteGuard guard,
            TokenGuard tokens,
            Connections connections,
            RequestTimers timers) {
        this.loop = loop;
        this.routes = routes;
        this.guard = guard;
        this.tokens = tokens;
        this.connections = connections;
        this.timers = timers;
    }

    void onRequest(HttpServerRequest request) {
        connections.whenReady(request, () -> serve(request));
    }

    void onMalformedRequest(HttpServerRequest request) {
        Throwable cause = request.decoderResult().cause();
        ProblemException refusal = cause instanceof TooLongFrameException
                ? ProblemException.tooLarge(
                        "the request line and the headers may each take " + Units.formatSize(MAX_HEAD_BYTES),
                        MAX_HEAD_BYTES)
                : ProblemException.invalid("this is not a valid HTTP/1.1 request: " + cause.getMessage());
        Exchange exchange = new Exchange(request, loop);
        Response response = exchange.refusal(refusal);
        request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        exchange.send(response);
        timers.record(RequestTimers.NO_ROUTE, request.method(), response.status(), 0);
        request.connection().close();
    }

    /** The future completes once the endpoint has been called, or is known not to be. */
    private Future<Void> serve(HttpServerRequest request) {
        Promise<Void> begun = Promise.promise();
        long startNanos = System.nanoTime();
        Exchange exchange = new Exchange(request, loop);
        String route = RequestTimers.NO_ROUTE;
        Future<Response> answer;
        try {
            Routes.Match match = routes.find(request.path());
            route = match.resource().template();
            answer = call(exchange, match, begun);
        } catch (RuntimeException e) {
            answer = Future.failedFuture(e);
        }
        String label = route;
        answer.otherwise(exchange::refusal).onSuccess(response -> {
            timers.record(label, request.method(), response.status(), System.nanoTime() - startNanos);
            finish(exchange, response);
            begun.tryComplete();
        });
        return begun.future();
    }

    private Future<Response> call(Exchange exchange, Routes.Match match, Promise<Void> begun) {
        HttpServerRequest request = exchange.request();
        Routes.Resource resource = match.resource();
        if (!resource.isProbe()) {
            guard.admit(request);
        }
        Routes.Operation operation = resource.operation(request.method());
        if (operation != null) {
            return perform(operation, exchange, match.arguments(), begun)
                    .recover(tokens::namingTheCluster)
                    .otherwise(failure -> operation.refusal().of(exchange, failure));
        }
        request.response().putHeader(HttpHeaders.ALLOW, resource.methods());
        if (request.method().equals(HttpMethod.OPTIONS)) {
            SiteGuard.permitPreflight(request, resource.methods());
            return Future.succeededFuture(Response.empty(204));
        }
        throw new ProblemException(
                ErrorCode.METHOD_NOT_ALLOWED,
                "%s does not take %s; use %s".formatted(resource.template(), request.method(), resource.methods()));
    }

    private Future<Response> perform(
            Routes.Operation operation, Exchange exchange, List<String> arguments, Promise<Void> begun) {
        try {
            return tokens.identify(exchange, operation, arguments).compose(caller -> {
                Future<Response> answer = tokens.serve(exchange, caller, operation.need(), arguments, () -> {
                    exchange.bind(arguments, operation.parameters());
                    return operation.endpoint().answer(exchange);
                });
                begun.tryComplete();
                return answer;
            });
        } catch (RuntimeException e) {
            return Future.failedFuture(e);
        }
    }

    private void finish(Exchange exchange, Response response) {
        HttpServerRequest request = exchange.request();
        if (response.status() == Response.SWITCHED_PROTOCOLS) {
            exchange.send(response);
            return;
        }
        // A refused body may be endless, or may never come, so the connection cannot be trusted to carry another.
        boolean last = !request.isEnded() && declaresBody(request);
        if (last) {
            request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        }
        connections.answer(request, () -> exchange.send(response), last);
    }

    private static boolean declaresBody(HttpServerRequest request) {
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        return length == null ? request.headers().contains(HttpHeaders.TRANSFER_ENCODING) : !length.equals("0");
    }
}
