package dev.ordo.broker.http;

import dev.ordo.broker.core.Cluster;
import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.security.Caller;
import dev.ordo.broker.security.Gate;
import dev.ordo.broker.security.Need;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Lets a request reach its endpoint only with the token that its route needs, and for only as long as that holds. */
final class TokenGuard {
    /** The query parameter that stands for a token, on the routes that list it. */
    private static final String TICKET = "ticket";

    private final Gate gate;
    private final Sessions sessions;
    private final Cluster cluster;

    TokenGuard(Gate gate, Sessions sessions, Cluster cluster) {
        this.gate = gate;
        this.sessions = sessions;
        this.cluster = cluster;
    }

    /** Already complete, unless this broker has to ask the cluster about the token. */
    Future<Caller> identify(Exchange exchange, Routes.Operation operation, List<String> arguments) {
        if (operation.need() == Need.NOTHING) {
            return Future.succeededFuture(Caller.NOBODY);
        }
        String header = exchange.request().getHeader(HttpHeaders.AUTHORIZATION);
        String ticket = null;
        if (!gate.isOpen() && operation.parameters().contains(TICKET)) {
            exchange.bind(arguments, operation.parameters());
            ticket = exchange.query().text(TICKET);
        }
        CompletableFuture<Caller> caller =
                ticket == null ? gate.identify(header) : gate.identifyByTicket(ticket, arguments.get(0));
        return new Deadline(exchange.loop()).await(caller);
    }

    Future<Response> serve(
            Exchange exchange, Caller caller, Need need, List<String> arguments, Supplier<Future<Response>> endpoint) {
        exchange.admit(caller);
        if (need == Need.NOTHING || gate.isOpen()) {
            return endpoint.get();
        }
        Runnable close = sessions.open(caller, exchange::withdraw);
        return Future.succeededFuture()
                .compose(opened -> {
                    if (exchange.withdrawal() != null) {
                        throw exchange.withdrawal();
                    }
                    if (!caller.meets(need) || (need.isAboutATopic() && !caller.sees(arguments.get(0)))) {
                        throw caller.forbidden(need);
                    }
                    return endpoint.get();
                })
                .transform(answer -> {
                    close.run();
                    // A change is owed its true outcome, and a stream has had its last words.
                    if (exchange.withdrawal() != null
                            && !exchange.isWriting()
                            && !exchange.request().response().headWritten()) {
                        return Future.failedFuture(exchange.withdrawal());
                    }
                    return answer.succeeded()
                            ? Future.succeededFuture(answer.result())
                            : Future.failedFuture(answer.cause());
                });
    }

    /** Adds the cluster's id to a 401, so that a client can tell whose broker this is before it shows its token. */
    Future<Response> namingTheCluster(Throwable failure) {
        if (failure instanceof ProblemException refusal && refusal.problem().code() == ErrorCode.UNAUTHENTICATED) {
            return Future.failedFuture(cluster.clusterId()
                    .map(id -> new ProblemException(refusal.problem().with("cluster_id", id)))
                    .orElse(refusal));
        }
        return Future.failedFuture(failure);
    }
}
