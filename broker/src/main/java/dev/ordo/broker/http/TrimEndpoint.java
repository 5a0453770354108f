package dev.ordo.broker.http;

import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.RequestBody;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.http.exchange.TopicPath;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** {@code POST …/trim}. A trim does no harm when repeated, so it needs no producer. */
final class TrimEndpoint {
    private record Request(@Nullable Long before) {}

    private TrimEndpoint() {}

    static Future<Response> trim(Exchange exchange) {
        TopicPath path = exchange.topicPath();
        return RequestBody.readSmall(exchange).compose(body -> {
            Long before = Json.readRequest(body, Request.class).before();
            Deadline deadline = new Deadline(exchange.loop());
            return path.resolve(deadline, exchange.loop().topics(), target -> {
                target.requireOneLog("offsets to trim at", "trim");
                if (before == null || before < 0) {
                    throw ProblemException.invalid(
                            "'before' must be the first offset to keep, as in {\"before\": 1000}");
                }
                exchange.startWriting();
                return attempt(new Message.Trim(target.log(0), before), deadline, 0, Outcome.NOT_WRITTEN);
            });
        });
    }

    /** An attempt that got no clear answer may take effect whatever later ones are told, so its outcome is carried on. */
    private static Future<Response> attempt(Message.Trim trim, Deadline deadline, int failures, Outcome soFar) {
        return deadline.attempt(trim).compose(reply -> {
            if (!(reply instanceof Message.Failed failed)) {
                return Future.succeededFuture(Response.json(200, reply));
            }
            Problem problem = failed.problem();
            Outcome outcome = problem.outcome() == Outcome.NOT_WRITTEN ? soFar : Outcome.UNKNOWN;
            return deadline.sitOut(problem.withOutcome(outcome), failures)
                    .compose(rested -> attempt(trim, deadline, failures + 1, outcome));
        });
    }
}
