package dev.ordo.broker.http;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.budget.Budgets;
import dev.ordo.broker.http.exchange.Loop;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.impl.HttpServerConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The connections of one event loop. Whenever it is a client's turn, to take an answer or to send a request's head,
 * it has a deadline that trickling does not extend, as it would an idle timer.
 */
final class Connections {
    /** Closing a socket with unread input resets it, which can wipe out the answer before the client has read it. */
    private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final long CHECK_MILLIS = 250;

    private static final class State {
        /** While true, the request or stream has deadlines of its own. */
        boolean serving;

        long clientTurnSinceNanos = System.nanoTime();
        boolean closing;
        Future<Void> lastAnswer = Future.succeededFuture();
    }

    private final Loop loop;
    private final Map<HttpConnection, State> open = new HashMap<>();

    Connections(Loop loop) {
        this.loop = loop;
        loop.context().owner().setPeriodic(CHECK_MILLIS, ignored -> dropOverdue());
    }

    void accept(HttpConnection connection) {
        if (loop.budgets().connections().isFull()) {
            drop(connection);
            return;
        }
        Budget.Lease lease = loop.budgets().connections().take(1);
        open.put(connection, new State());
        // A quiet stream of lines has no heartbeat that would show a client which vanished.
        wire(connection).channel().config().setOption(ChannelOption.SO_KEEPALIVE, true);
        // On the channel, since the connection's own handler is lost when it becomes a WebSocket.
        wire(connection).channel().closeFuture().addListener(closed -> {
            open.remove(connection);
            lease.close();
        });
    }

    /** Serves the request once the answer before it has left, so that answers do not pile up for a deaf client.
     * Its body is held back until the future from {@code serve} completes. */
    void whenReady(HttpServerRequest request, Supplier<Future<?>> serve) {
        State state = open.get(request.connection());
        if (state == null || state.closing) {
            return;
        }
        Future<?> begun = state.lastAnswer.isComplete()
                ? begin(state, serve)
                : state.lastAnswer.compose(sent -> begin(state, serve));
        if (!begun.isComplete()) {
            request.pause();
            begun.onComplete(done -> request.resume());
        }
    }

    private static Future<?> begin(State state, Supplier<Future<?>> serve) {
        state.serving = true;
        return serve.get();
    }

    /** Sends an answer, and hands the turn to the client. If {@code last}, what it still sends of this request is read and thrown away. */
    void answer(HttpServerRequest request, Supplier<Future<Void>> send, boolean last) {
        // Sending frees the request's memory, so it is done for a connection that has closed, too.
        State state = Objects.requireNonNullElseGet(open.get(request.connection()), State::new);
        // The state first: ending a response can start the next pipelined request.
        Promise<Void> sent = Promise.promise();
        state.serving = false;
        state.clientTurnSinceNanos = System.nanoTime();
        state.lastAnswer = sent.future();
        state.closing = last;
        send.get().onComplete(sent);
        if (last && request.isEnded()) {
            request.connection().close();
        } else if (last) {
            request.endHandler(ignored -> request.connection().close());
        }
    }

    private void dropOverdue() {
        long now = System.nanoTime();
        List<HttpConnection> overdue = open.entrySet().stream()
                .filter(entry -> isOverdue(entry.getValue(), now))
                .map(Map.Entry::getKey)
                .toList();
        overdue.forEach(Connections::drop);
    }

    private boolean isOverdue(State state, long nowNanos) {
        long waited = nowNanos - state.clientTurnSinceNanos;
        boolean hoarding = !state.lastAnswer.isComplete()
                && (loop.budgets().reads().isFull()
                        || loop.budgets().httpWrites().isFull());
        return !state.serving
                && (waited > loop.timeouts().idle().toNanos()
                        || (state.closing && waited > LINGER_NANOS)
                        || (hoarding && waited > Budgets.STALL_UNDER_PRESSURE.toNanos()));
    }

    /** Vert.x's own close first waits for its writes, which a client that does not read never lets finish. */
    private static void drop(HttpConnection connection) {
        wire(connection).close();
    }

    private static ChannelHandlerContext wire(HttpConnection connection) {
        return ((HttpServerConnection) connection).channelHandlerContext();
    }
}
