package dev.ordo.broker.stream;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.budget.Budgets;
import dev.ordo.broker.core.Logs;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Frame;
import dev.ordo.protocol.FrameSocket;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import io.netty.channel.Channel;
import io.vertx.core.Context;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.internal.http.WebSocketInternal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's stream. It passes frames on in the order of their arrival, and stops reading while a budget is full. */
public final class StreamConnection implements FrameSocket.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(StreamConnection.class);
    private static final long HEARTBEAT_MILLIS = 250;

    private final Context context;
    private final Executor loop;
    private final Budgets budgets;
    private final FrameSocket socket;
    private final Inflow inflow;
    private final Outflow outflow;
    private final LeaderHints hints;
    private final Requests requests;
    private final Subscriptions subscriptions;
    private List<Message.Member> told = List.of();
    private long timer = -1;
    private boolean dismissed;
    private boolean closed;
    private Runnable whenClosed = () -> {};

    /** Set while the stream waits for other streams to free some of the broker's budget. */
    private @Nullable CompletableFuture<Budget.Lease> room;

    /** Create and start it on the socket's context, in the turn in which the socket opened. */
    public StreamConnection(ServerWebSocket webSocket, Context context, Logs logs, Budgets budgets) {
        this.context = context;
        this.loop = task -> context.runOnContext(ignored -> task.run());
        this.budgets = budgets;
        this.socket = new FrameSocket(webSocket, this);
        Channel channel =
                ((WebSocketInternal) webSocket).channelHandlerContext().channel();
        this.inflow = new Inflow(channel, budgets.partialMessages(), socket::abort);
        this.outflow = new Outflow(socket, budgets.reads());
        this.hints = new LeaderHints(logs, outflow);
        this.requests = new Requests(logs, budgets, outflow);
        this.subscriptions = new Subscriptions(logs, budgets, outflow, hints, loop);
        channel.pipeline().addFirst(inflow);
    }

    /** Greets the client, which from now on has {@code patience} to send or to take each large message. */
    public void start(Message.Hello hello, Supplier<List<Message.Member>> members, Duration patience) {
        outflow.send(0, hello);
        timer = context.owner().setPeriodic(HEARTBEAT_MILLIS, ignored -> {
            tell(members.get());
            tick(patience);
        });
    }

    /** Serves nothing more, says why, and hangs up. */
    public void dismiss(ProblemException reason) {
        dismissed = true;
        subscriptions.close();
        requests.close();
        outflow.send(0, new Message.Failed(reason.problem()));
        socket.close();
    }

    public void whenClosed(Runnable action) {
        whenClosed = action;
    }

    @Override
    public void onFrame(Frame frame) {
        if (dismissed) {
            return;
        }
        inflow.onFrame();
        Message message = frame.message();
        if (message instanceof Message.LogRequest request) {
            hints.onUse(request.log());
            requests.submit(frame.id(), request);
        } else if (message instanceof Message.Credit credit) {
            subscriptions.credit(frame.id(), credit.bytes());
        } else if (message instanceof Message.Subscribe subscribe) {
            subscriptions.subscribe(frame.id(), subscribe);
        } else if (message instanceof Message.Unsubscribe) {
            subscriptions.unsubscribe(frame.id());
        } else if (!(message instanceof Message.Heartbeat)) {
            throw ProblemException.invalid(
                    "only a broker sends " + message.getClass().getSimpleName());
        }
        regulate();
    }

    @Override
    public void onWritten() {
        outflow.onWritten();
        subscriptions.pump();
        regulate();
    }

    @Override
    public void onClosed(@Nullable Throwable cause) {
        LOG.debug("A stream closed", cause);
        closed = true;
        whenClosed.run();
        context.owner().cancelTimer(timer);
        subscriptions.close();
        requests.close();
        inflow.close();
        outflow.close();
        if (room != null) {
            room.cancel(false);
        }
    }

    private void regulate() {
        if (closed) {
            return;
        }
        boolean brokerIsFull = budgets.streamWrites().isFull();
        inflow.setStopped(brokerIsFull || requests.isOverLimit() || outflow.isOverLimit());
        if (brokerIsFull && room == null) {
            room = budgets.streamWrites().whenRoom(0);
            room.thenRunAsync(
                    () -> {
                        room = null;
                        regulate();
                    },
                    loop);
        }
    }

    private void tell(List<Message.Member> members) {
        members.stream().filter(member -> !told.contains(member)).forEach(member -> outflow.send(0, member));
        told = members;
    }

    private void tick(Duration patience) {
        long now = System.nanoTime();
        Duration stallLimit = budgets.reads().isFull() ? Budgets.STALL_UNDER_PRESSURE : patience;
        if (outflow.stallNanos(now) > stallLimit.toNanos() || inflow.trickleNanos(now) > patience.toNanos()) {
            socket.abort(new ProblemException(ErrorCode.TIMEOUT, "the client stalled in the middle of a message"));
        } else {
            outflow.beat();
        }
    }
}
