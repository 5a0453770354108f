package dev.ordo.client.transport;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Frame;
import dev.ordo.protocol.FrameSocket;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Units;
import io.vertx.core.http.WebSocket;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The stream to one broker. Every request gets exactly one reply, never within the call that sent it: if the connection
 * is lost, that is a {@code Failed} with an unknown outcome.
 */
public final class Connection {
    /** Eight missed heartbeats. It is counted in ticks, so that a pause of this process is not held against a broker. */
    private static final Duration MAX_SILENCE = Duration.ofSeconds(2);

    interface Listener {
        void onHello(Connection connection, Message.Hello hello);

        void onLeader(Message.Leader leader);

        void onMember(Message.Member member);

        void onClosed(Connection connection, Problem problem);
    }

    private record Receiver(Consumer<Message.Reply> handler, boolean subscription) {}

    private final BrokerUrl url;
    private final Listener listener;
    private final FrameSocket socket;
    private final Map<Integer, Receiver> receivers = new LinkedHashMap<>();
    private int brokerId = -1;
    private int lastId;
    private long readsAtLastTick;
    private int silentTicks;
    private boolean open = true;

    Connection(BrokerUrl url, WebSocket webSocket, Listener listener) {
        this.url = url;
        this.listener = listener;
        this.socket = new FrameSocket(webSocket, new FrameSocket.Listener() {
            @Override
            public void onFrame(Frame frame) {
                receive(frame);
            }

            @Override
            public void onClosed(@Nullable Throwable cause) {
                lost(cause == null ? "it hung up" : String.valueOf(cause.getMessage()));
            }
        });
    }

    /** What went wrong, given a reply that is not the one hoped for. */
    public static Problem problemIn(Message.Reply reply) {
        return reply instanceof Message.Failed failed
                ? failed.problem()
                : Problem.of(
                        ErrorCode.INTERNAL,
                        "the broker answered out of turn, with "
                                + reply.getClass().getSimpleName());
    }

    public void request(Message.LogRequest request, Consumer<Message.Reply> handler) {
        send(request, new Receiver(handler, false));
    }

    /** The handler gets {@code Records} until a {@code Failed} or {@link #unsubscribe}. Returns the subscription's id. */
    public int subscribe(Message.Subscribe subscribe, Consumer<Message.Reply> handler) {
        return send(subscribe, new Receiver(handler, true));
    }

    public void credit(int subscription, int bytes) {
        socket.send(new Frame(subscription, new Message.Credit(bytes)));
    }

    public void unsubscribe(int subscription) {
        if (receivers.remove(subscription) != null) {
            socket.send(new Frame(subscription, new Message.Unsubscribe()));
        }
    }

    int brokerId() {
        return brokerId;
    }

    boolean isOpen() {
        return open;
    }

    void tick() {
        silentTicks = socket.reads() == readsAtLastTick ? silentTicks + 1 : 0;
        readsAtLastTick = socket.reads();
        if (silentTicks * Streams.TICK_MILLIS >= MAX_SILENCE.toMillis()) {
            drop("it was silent for " + Units.formatDuration(MAX_SILENCE));
        }
    }

    void drop(String reason) {
        socket.abort(new ProblemException(ErrorCode.UNAVAILABLE, reason));
    }

    private int send(Message message, Receiver receiver) {
        // Ids wrap around, while a subscription may keep its own for ever.
        do {
            lastId++;
        } while (lastId == 0 || receivers.putIfAbsent(lastId, receiver) != null);
        socket.send(new Frame(lastId, message));
        return lastId;
    }

    private void receive(Frame frame) {
        Message message = frame.message();
        if (message instanceof Message.Hello hello && brokerId < 0) {
            brokerId = hello.brokerId();
            listener.onHello(this, hello);
        } else if (message instanceof Message.Leader leader && brokerId >= 0) {
            listener.onLeader(leader);
        } else if (message instanceof Message.Member member && brokerId >= 0) {
            listener.onMember(member);
        } else if (message instanceof Message.Failed failed && frame.id() == 0) {
            drop(failed.problem().detail());
        } else if (message instanceof Message.Reply reply) {
            Receiver receiver = receivers.get(frame.id());
            if (receiver != null) {
                if (!(receiver.subscription() && reply instanceof Message.Records)) {
                    receivers.remove(frame.id());
                }
                receiver.handler().accept(reply);
            }
        }
    }

    private void lost(String reason) {
        open = false;
        Problem problem = Problem.of(ErrorCode.UNAVAILABLE, "lost the broker at %s: %s".formatted(url, reason));
        listener.onClosed(this, problem);
        Message.Failed failed = new Message.Failed(problem.withOutcome(Outcome.UNKNOWN));
        for (Integer id : List.copyOf(receivers.keySet())) {
            Receiver receiver = receivers.remove(id);
            if (receiver != null) {
                receiver.handler().accept(failed);
            }
        }
    }
}
