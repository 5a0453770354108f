package dev.ordo.broker.http.read;

import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.GroupCalls;
import dev.ordo.broker.http.exchange.RequestBody;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.GroupNames;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.Future;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a member of a consumer group asks: {@code POST …/poll}, {@code …/commit} and {@code …/leave}. */
public final class MemberEndpoints {
    private record Commit(@Nullable String member, @Nullable String cursor) {}

    private record Leave(@Nullable String member) {}

    private MemberEndpoints() {}

    public static Future<Response> poll(Exchange exchange) {
        String group = exchange.groupName();
        return RequestBody.readSmall(exchange).compose(body -> {
            PollOptions options = Json.readRequest(body, PollOptions.Body.class).check();
            Deadline deadline = new Deadline(exchange.loop(), options.read().maxWait());
            return exchange.wholeTopic()
                    .resolve(
                            deadline,
                            exchange.loop().topics(),
                            new MemberPoll(exchange, group, options, deadline)::run);
        });
    }

    public static Future<Response> commit(Exchange exchange) {
        String group = exchange.groupName();
        return RequestBody.readSmall(exchange).compose(body -> {
            Commit request = Json.readRequest(body, Commit.class);
            String member = GroupNames.checkMember(request.member());
            String cursor = request.cursor();
            if (cursor == null) {
                throw ProblemException.invalid(
                        "'cursor' is missing; pass that of the last poll whose records are dealt with");
            }
            return GroupCalls.change(
                            exchange,
                            target -> MemberCursor.parse(cursor, target, group, member)
                                    .commit(),
                            Message.Done.class)
                    .map(done -> Response.json(200, Map.of()));
        });
    }

    public static Future<Response> leave(Exchange exchange) {
        String group = exchange.groupName();
        return RequestBody.readSmall(exchange).compose(body -> {
            String member =
                    GroupNames.checkMember(Json.readRequest(body, Leave.class).member());
            return GroupCalls.change(exchange, target -> new GroupCall.Leave(group, member, null), Message.Done.class)
                    .map(done -> Response.json(200, Map.of()));
        });
    }
}
