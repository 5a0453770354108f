package dev.ordo.broker.http.exchange;

import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Message;
import io.vertx.core.Future;
import java.util.function.Function;

/** Takes a call to the coordinator of the topic that a request's path names, through any change of leader. */
public final class GroupCalls {
    private GroupCalls() {}

    public static <T extends Message.Reply> Future<T> ask(Exchange exchange, GroupCall call, Class<T> type) {
        Deadline deadline = new Deadline(exchange.loop());
        return exchange.wholeTopic()
                .resolve(deadline, exchange.loop().topics(), target -> deadline.insist(to(target, call), type));
    }

    public static <T extends Message.Reply> Future<T> change(
            Exchange exchange, Function<Target, GroupCall> call, Class<T> type) {
        Deadline deadline = new Deadline(exchange.loop());
        return exchange.wholeTopic().resolve(deadline, exchange.loop().topics(), target -> {
            Message.Coordinate request = to(target, call.apply(target));
            exchange.startWriting();
            return deadline.insistOnChange(request, type);
        });
    }

    public static Message.Coordinate to(Target target, GroupCall call) {
        return new Message.Coordinate(target.route().id(), call);
    }
}
