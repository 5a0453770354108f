package dev.ordo.broker.http.read;

import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.http.exchange.TopicPath;
import dev.ordo.protocol.Message;
import io.vertx.core.Future;
import java.util.List;

/** {@code GET …/records} and {@code GET …/tail}, on one event loop. */
public final class ReadEndpoints {
    public static final List<String> PARAMETERS = List.of(
            "from", "since", "last", "cursor", "limit", "max_bytes", "wait", "encoding", "until", "cursors", "ticket");

    private record Tail(long startOffset, long nextOffset, long epoch) {}

    private final Loop loop;
    private final Feeds feeds;
    private final Turns turns;

    public ReadEndpoints(Loop loop, Feeds feeds) {
        this.loop = loop;
        this.feeds = feeds;
        turns = new Turns(loop);
    }

    /** For a stream, the future completes when that is over. */
    public Future<Response> read(Exchange exchange) {
        TopicPath path = exchange.topicPath();
        ReadOptions options = ReadOptions.of(exchange.request(), exchange.query(), path.name());
        Deadline deadline = new Deadline(loop, options.maxWait());
        PageRead read = new PageRead(
                exchange,
                options,
                deadline,
                sweep -> options.media() == Media.PAGE ? page(sweep) : stream(exchange, options, deadline, sweep));
        return path.resolve(deadline, loop.topics(), read::read);
    }

    /** The answer to a read that failed before it sent anything. An {@code EventSource} gives up at an error status. */
    public static Response refusal(Exchange exchange, Throwable failure) {
        if (Media.acceptedBy(exchange.request()) != Media.EVENTS) {
            return exchange.refusal(failure);
        }
        Outlet.putHeaders(exchange.request().response(), Media.EVENTS);
        return Follower.lastWords(exchange.problemOf(failure));
    }

    public static Future<Response> tail(Exchange exchange) {
        Deadline deadline = new Deadline(exchange.loop());
        return exchange.topicPath().resolve(deadline, exchange.loop().topics(), target -> {
            target.requireOneLog("tail", "tail");
            return deadline.insist(new Message.Tail(target.log(0)), Message.Bounds.class)
                    .map(bounds ->
                            Response.json(200, new Tail(bounds.startOffset(), bounds.nextOffset(), bounds.epoch())));
        });
    }

    private static Future<Response> page(Sweep sweep) {
        return Future.succeededFuture(Framing.page(sweep.target(), sweep.page(), sweep.end(), sweep.caughtUp()));
    }

    private Future<Response> stream(Exchange exchange, ReadOptions options, Deadline deadline, Sweep first) {
        Future<Cursor> end = options.untilTail()
                ? Start.LATEST.locate(first.target(), deadline)
                : Future.succeededFuture(Supply.endless(first.target()));
        return end.compose(last -> new Follower(exchange, options, turns, feeds, first, last).run());
    }
}
