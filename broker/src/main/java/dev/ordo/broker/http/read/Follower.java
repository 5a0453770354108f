package dev.ordo.broker.http.read;

import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.atomic.AtomicBoolean;

/** One SSE or NDJSON stream. In each turn it moves one portion from its supply to its outlet, if that has drained. */
final class Follower {
    /** So a heartbeat comes every 15 s, well within the time after which this broker, or a proxy, ends a quiet connection. */
    private static final int HEARTBEATS_PER_IDLE_TIMEOUT = 8;

    private final Exchange exchange;
    private final Loop loop;
    private final ReadOptions options;
    private final Target target;
    private final Turns turns;
    private final Supply supply;
    private final Outlet outlet;
    private final Promise<Response> over = Promise.promise();
    private final AtomicBoolean hasTurn = new AtomicBoolean();

    private Runnable cancelHeartbeat = () -> {};
    private boolean fetching;
    private boolean opened;
    private boolean saidCaughtUp;

    /** Starts with what the first sweep found, and stops at {@code end}. */
    Follower(Exchange exchange, ReadOptions options, Turns turns, Feeds feeds, Sweep first, Cursor end) {
        this.exchange = exchange;
        this.options = options;
        this.turns = turns;
        loop = exchange.loop();
        target = first.target();
        exchange.hold(Watch.admit(loop, target.logs()));
        supply = new Supply(loop, feeds, options, first, end, this::wake);
        outlet = new Outlet(exchange.request(), loop, options.media(), supply::shed);
    }

    /** How a stream of events ends at a problem. If that will pass, the client is only told when to come back. */
    static Response lastWords(Problem problem) {
        return new Response(
                200, null, Deadline.passes(problem) ? Buffer.buffer(Framing.RETRY) : Framing.problemEvent(problem));
    }

    /** Completes with the stream's last bytes, and never fails: the status is sent by then. */
    Future<Response> run() {
        HttpServerRequest request = exchange.request();
        if (exchange.isAbandoned() || request.method().equals(HttpMethod.HEAD)) {
            end(Response.empty(200));
        } else {
            exchange.onAbandoned(() -> {
                ProblemException why = exchange.withdrawal();
                if (why == null) {
                    end(Response.empty(200));
                } else {
                    fail(why);
                }
            });
            request.connection().shutdownHandler(stopping -> fail(new ProblemException(Exchange.STOPPING)));
            scheduleHeartbeat();
            goOn();
        }
        return over.future();
    }

    /** For any thread. */
    private void wake() {
        if (hasTurn.compareAndSet(false, true)) {
            turns.addWoken(this::turn);
        }
    }

    private void goOn() {
        if (hasTurn.compareAndSet(false, true)) {
            turns.addBusy(this::turn);
        }
    }

    private void turn() {
        hasTurn.set(false);
        try {
            if (!isOver() && !fetching && !outlet.isBlocked() && !outlet.awaitsRoom()) {
                advance();
            }
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private void advance() {
        Portion portion = new Portion(options, outlet.hasRoom());
        supply.fill(portion);
        boolean caughtUp = supply.caughtUp();
        if (!portion.isEmpty() || !opened || (caughtUp && !saidCaughtUp && options.media() == Media.EVENTS)) {
            send(frame(portion, caughtUp));
            outlet.releaseRoom();
            opened = true;
            saidCaughtUp = caughtUp;
        } else if (portion.isFull()) {
            // Holding the record meanwhile would keep memory from the readers of pages.
            supply.shed();
            outlet.awaitRoom(portion.refusedBytes(), this::wake);
        } else if (supply.isFinished()) {
            end(Response.empty(200));
        } else if (!supply.isIdle()) {
            fetching = true;
            supply.sweep().onComplete(swept -> resume(), this::fail);
        }
    }

    private Buffer frame(Portion portion, boolean caughtUp) {
        if (options.media() == Media.EVENTS) {
            return Framing.event(target, portion.records(), supply.cursor(), caughtUp, !opened);
        }
        return options.cursors()
                ? Framing.linesAndCursor(target, portion.records(), supply.cursor())
                : Framing.lines(portion.records());
    }

    private void send(Buffer bytes) {
        if (outlet.write(bytes, this::goOn) && (!supply.isIdle() || supply.isFinished())) {
            goOn();
        }
    }

    private void resume() {
        fetching = false;
        goOn();
    }

    private void scheduleHeartbeat() {
        if (options.media() == Media.EVENTS || options.cursors()) {
            long millis = loop.timeouts().idle().toMillis() / HEARTBEATS_PER_IDLE_TIMEOUT;
            cancelHeartbeat = loop.schedule(millis, () -> {
                scheduleHeartbeat();
                if (opened && !outlet.isBlocked()) {
                    send(
                            options.media() == Media.EVENTS
                                    ? Buffer.buffer(Framing.COMMENT)
                                    : frame(new Portion(options, false), false));
                }
            });
        }
    }

    private void fail(Throwable failure) {
        if (isOver()) {
            return;
        }
        Problem problem = exchange.problemOf(failure);
        if (options.media() == Media.EVENTS && !(outlet.isBlocked() && Deadline.passes(problem))) {
            end(lastWords(problem));
        } else {
            // The last chunk, which would make it look complete, now has no connection to go to.
            outlet.abort();
            end(Response.empty(200));
        }
    }

    private void end(Response last) {
        if (!isOver()) {
            cancelHeartbeat.run();
            supply.close();
            outlet.releaseRoom();
            exchange.request().connection().shutdownHandler(null);
            over.complete(last);
        }
    }

    private boolean isOver() {
        return over.future().isComplete();
    }
}
