package dev.ordo.broker.http.read;

import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.http.exchange.TopicPath;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import java.util.List;
import java.util.regex.Pattern;

/** {@code GET …/records} and {@code GET …/tail}. */
public final class ReadEndpoints {
    public static final List<String> PAGE_PARAMETERS =
            List.of("from", "since", "last", "cursor", "limit", "max_bytes", "wait", "encoding");

    /** A client that accepts only one of these would take a page for a stream. */
    private static final Pattern STREAM_TYPE = Pattern.compile("(?i)(text/event-stream|application/x-ndjson)[^,]*");

    private record Tail(long startOffset, long nextOffset, long epoch) {}

    private ReadEndpoints() {}

    public static Future<Response> page(Exchange exchange) {
        String accept = exchange.request().getHeader(HttpHeaders.ACCEPT);
        if (accept != null && STREAM_TYPE.matcher(accept).matches()) {
            throw ProblemException.invalid("'Accept: " + accept
                    + "' is not supported; accept application/json, and follow the log with 'cursor' and 'wait'");
        }
        TopicPath path = exchange.topicPath();
        ReadOptions options = ReadOptions.of(exchange.query(), path.name());
        Deadline deadline = new Deadline(exchange.loop(), options.maxWait());
        return path.resolve(deadline, exchange.loop().topics(), new PageRead(exchange, options, deadline)::read);
    }

    public static Future<Response> tail(Exchange exchange) {
        Deadline deadline = new Deadline(exchange.loop());
        return exchange.topicPath().resolve(deadline, exchange.loop().topics(), target -> {
            target.requireOneLog("tail", "tail");
            return deadline.insist(new Message.Tail(target.log(0)), Message.Bounds.class)
                    .map(bounds -> Response.json(200, new Tail(bounds.startOffset(), bounds.nextOffset(), 0)));
        });
    }
}
