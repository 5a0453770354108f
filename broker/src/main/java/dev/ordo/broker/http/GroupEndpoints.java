package dev.ordo.broker.http;

import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.GroupCalls;
import dev.ordo.broker.http.exchange.RequestBody;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.GroupStatus;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.OffsetMove;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.ResetTo;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an operator asks of a topic's consumer groups. */
final class GroupEndpoints {
    private record Reset(@Nullable ResetTo to, @Nullable Boolean dryRun) {}

    private record WasReset(boolean dryRun, List<OffsetMove> shards) {}

    private GroupEndpoints() {}

    static Future<Response> list(Exchange exchange) {
        return GroupCalls.ask(exchange, new GroupCall.Inspect(null), Message.Groups.class)
                .map(groups -> Response.json(200, groups));
    }

    static Future<Response> describe(Exchange exchange) {
        return status(exchange).map(status -> Response.json(200, status));
    }

    static Future<Response> reset(Exchange exchange) {
        String group = exchange.groupName();
        return RequestBody.readSmall(exchange).compose(body -> {
            Reset request = Json.readRequest(body, Reset.class);
            if (request.to() == null) {
                throw ProblemException.invalid("'to' is missing; say where to reset, as in {\"to\": \"earliest\"}");
            }
            GroupCall.Reset call = new GroupCall.Reset(group, request.to(), Boolean.TRUE.equals(request.dryRun()));
            return GroupCalls.change(exchange, target -> call, Message.Moved.class)
                    .map(moved -> Response.json(200, new WasReset(call.dryRun(), moved.shards())));
        });
    }

    /** The call itself succeeds for a group that is gone, so that it can be retried. */
    static Future<Response> delete(Exchange exchange) {
        return status(exchange)
                .compose(found ->
                        GroupCalls.change(exchange, target -> new GroupCall.Delete(found.name()), Message.Done.class))
                .map(done -> Response.empty(204));
    }

    private static Future<GroupStatus> status(Exchange exchange) {
        return GroupCalls.ask(exchange, new GroupCall.Inspect(exchange.groupName()), Message.Groups.class)
                .map(found -> found.groups().get(0));
    }
}
