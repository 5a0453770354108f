package dev.ordo.broker.http.append;

import static dev.ordo.protocol.ProblemException.invalid;

import com.fasterxml.jackson.core.JsonToken;
import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.RequestBody;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.http.exchange.TopicPath;
import dev.ordo.broker.recordjson.JsonScanner;
import dev.ordo.broker.recordjson.TextBytes;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.Future;
import java.io.IOException;
import java.util.List;

/** {@code POST} and {@code DELETE …/fence}, for one event loop. */
public final class FenceEndpoints {
    public static final List<String> PARAMETERS = List.of(Conditions.EPOCH, Conditions.TOPIC_ID);

    private static final int MAX_IDLE_PRODUCERS = 1_024;
    private static final String SHAPE = "send no body, or one such as {\"if\": {\"epoch\": 3}}";

    private final Loop loop;
    private final ProducerPool producers = new ProducerPool(MAX_IDLE_PRODUCERS);

    public FenceEndpoints(Loop loop) {
        this.loop = loop;
    }

    public Future<Response> raise(Exchange exchange) {
        return change(exchange, false);
    }

    public Future<Response> lift(Exchange exchange) {
        return change(exchange, true);
    }

    private Future<Response> change(Exchange exchange, boolean lift) {
        TopicPath path = exchange.topicPath();
        if (exchange.request().headers().contains(IdempotencyHeader.NAME)) {
            throw invalid("only appends take an Idempotency-Key; to make a fence safe to repeat, give 'if.epoch'");
        }
        Conditions inHead = Conditions.of(exchange.query());
        return RequestBody.readSmall(exchange).compose(body -> {
            Conditions conditions = parse(body, inHead);
            if (conditions.nextOffset() != null) {
                throw invalid("a fence takes no 'if.next_offset'; compare the 'next_offset' of its answer instead");
            }
            Deadline deadline = new Deadline(loop);
            return path.resolve(deadline, loop.topics(), target -> {
                target.requireOneLog("fence", "fence");
                target.requireOneShard();
                conditions.check(target);
                exchange.startWriting();
                return new Delivery(target.log(0), new Write.Fence(lift, conditions.epoch()), producers, deadline)
                        .start()
                        .map(FenceEndpoints::answer);
            });
        });
    }

    private static Conditions parse(byte[] body, Conditions inHead) {
        int start = TextBytes.textStart(body, body.length);
        return start == body.length
                ? inHead
                : JsonScanner.read(body, start, body.length - start, json -> readObject(json, inHead));
    }

    private static Conditions readObject(JsonScanner json, Conditions inHead) throws IOException {
        if (json.token() != JsonToken.START_OBJECT) {
            throw invalid("the body is not a JSON object; " + SHAPE);
        }
        Conditions all = inHead;
        for (String field = json.nextField(); field != null; field = json.nextField()) {
            if (!field.equals("if")) {
                throw invalid("unknown field '" + field + "'; " + SHAPE);
            }
            all = all.and(json);
        }
        return all;
    }

    private static Response answer(Message.Reply reply) {
        if (reply instanceof Message.Failed failed) {
            throw new ProblemException(failed.problem());
        }
        return Response.json(200, reply);
    }
}
