package dev.ordo.broker.http;

import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.RequestBody;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.security.Gate;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.NewToken;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Secrets;
import dev.ordo.protocol.TokenDescription;
import dev.ordo.protocol.TokenList;
import dev.ordo.protocol.TokenRequest;
import dev.ordo.protocol.WhoAmI;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import java.time.Duration;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code /v1/tokens}, {@code /v1/whoami} and a topic's {@code tickets}. */
final class TokenEndpoints {
    private static final Logger LOG = LoggerFactory.getLogger(TokenEndpoints.class);
    private static final Duration DEFAULT_TICKET = Duration.ofMinutes(15);
    private static final Duration LONGEST_TICKET = Duration.ofHours(1);

    private record TicketRequest(@Nullable Duration expiresIn) {}

    private final Gate gate;

    TokenEndpoints(Gate gate) {
        this.gate = gate;
    }

    Future<Response> create(Exchange exchange) {
        return RequestBody.readSmall(exchange).compose(body -> {
            TokenRequest request = Json.readRequest(body, TokenRequest.class);
            TokenDescription wanted = request.describe(gate.nowMillis());
            if (gate.isOpen()) {
                throw new ProblemException(
                        ErrorCode.UNSAFE_OPERATION,
                        "this broker lets everyone in, so a token would protect nothing; start the brokers with --admin-token-file");
            }
            String secret = Objects.requireNonNullElseGet(request.secret(), Secrets::draw);
            exchange.startWriting();
            return new Deadline(exchange.loop())
                    .await(gate.tokens().create(Gate.hash(secret), wanted))
                    .map(token -> {
                        LOG.info(
                                "Token {} made token {}, with {} on the prefix '{}'",
                                exchange.caller(),
                                token.name(),
                                token.rights(),
                                token.prefix());
                        return confidential(exchange, 201, new NewToken(secret, token));
                    });
        });
    }

    Future<Response> list(Exchange exchange) {
        return new Deadline(exchange.loop())
                .await(gate.tokens().catchUp())
                .map(caughtUp -> Response.json(
                        200,
                        new TokenList(gate.tokens().known().byHash().values().stream()
                                .sorted(Comparator.comparing(TokenDescription::name))
                                .toList())));
    }

    Future<Response> revoke(Exchange exchange) {
        String name = exchange.pathArgument(0);
        exchange.startWriting();
        return new Deadline(exchange.loop()).await(gate.tokens().revoke(name)).map(revoked -> {
            LOG.info("Token {} revoked token {}", exchange.caller(), name);
            return Response.empty(204);
        });
    }

    Future<Response> whoAmI(Exchange exchange) {
        TokenDescription token = exchange.caller().token();
        return Future.succeededFuture(Response.json(
                200,
                new WhoAmI(
                        !gate.isOpen(),
                        gate.isOpen() ? null : token.name(),
                        token.rights(),
                        token.prefix(),
                        token.expiresAt())));
    }

    Future<Response> ticket(Exchange exchange) {
        String topic = exchange.topicPath().name();
        return RequestBody.readSmall(exchange).map(body -> {
            Duration lifetime = Objects.requireNonNullElse(
                    Json.readRequest(body, TicketRequest.class).expiresIn(), DEFAULT_TICKET);
            if (lifetime.isZero() || lifetime.compareTo(LONGEST_TICKET) > 0) {
                throw ProblemException.invalid(
                        "'expires_in' must lie between 1ms and 1h, since a URL ends up in logs; get a new ticket when one ends");
            }
            return confidential(exchange, 200, gate.ticket(exchange.caller(), topic, lifetime));
        });
    }

    private static Response confidential(Exchange exchange, int status, Object body) {
        exchange.request().response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        return Response.json(status, body);
    }
}
