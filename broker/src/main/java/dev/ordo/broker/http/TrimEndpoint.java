package dev.ordo.broker.http;

import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.RequestBody;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.http.exchange.TopicPath;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.Message;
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
                return deadline.insistOnChange(new Message.Trim(target.log(0), before), Message.Bounds.class)
                        .map(bounds -> Response.json(200, bounds));
            });
        });
    }
}
