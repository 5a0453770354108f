package dev.ordo.broker.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ordo.broker.core.Maintenance;
import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.RequestBody;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RebalanceRequest;
import dev.ordo.protocol.RebalanceStatus;
import io.vertx.core.Future;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;

/** {@code /v1/brokers/{broker}/…} and {@code /v1/cluster/rebalance}. */
final class MaintenanceEndpoints {
    private final Loop loop;
    private final Maintenance maintenance;

    MaintenanceEndpoints(Loop loop, Maintenance maintenance) {
        this.loop = loop;
        this.maintenance = maintenance;
    }

    Future<Response> drain(Exchange exchange) {
        return onBroker(exchange, maintenance::drain);
    }

    Future<Response> undrain(Exchange exchange) {
        return onBroker(exchange, maintenance::undrain);
    }

    Future<Response> decommission(Exchange exchange) {
        return onBroker(exchange, maintenance::decommission);
    }

    Future<Response> rebalance(Exchange exchange) {
        return accept(exchange, RebalanceRequest.class, maintenance::rebalance);
    }

    private Future<Response> onBroker(Exchange exchange, IntFunction<CompletableFuture<RebalanceStatus>> operation) {
        String id = exchange.pathArgument(0);
        if (!id.matches("[0-9]{1,10}") || Long.parseLong(id) > Integer.MAX_VALUE) {
            throw ProblemException.invalid("a broker goes by its id, a whole number; /v1/cluster lists them");
        }
        return accept(exchange, ObjectNode.class, fields -> {
            if (!fields.isEmpty()) {
                throw ProblemException.invalid("unknown field '%s'; this request takes none"
                        .formatted(fields.fieldNames().next()));
            }
            return operation.apply(Integer.parseInt(id));
        });
    }

    private <T> Future<Response> accept(
            Exchange exchange, Class<T> type, Function<T, CompletableFuture<RebalanceStatus>> operation) {
        return RequestBody.readSmall(exchange).compose(body -> {
            CompletableFuture<RebalanceStatus> accepted = operation.apply(Json.readRequest(body, type));
            exchange.startWriting();
            return new Deadline(loop).await(accepted).map(status -> Response.json(202, status));
        });
    }
}
