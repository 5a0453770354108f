package dev.ordo.client;

import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Frame;
import dev.ordo.protocol.FrameSocket;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import io.vertx.core.Context;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.ServerWebSocket;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** One broker of a {@link ScriptedCluster}. Its state belongs to the cluster's event loop. */
final class ScriptedBroker {
    /** Every message that a client has sent here. */
    final Queue<Message> received = new ConcurrentLinkedQueue<>();

    final AtomicLong pushedBytes = new AtomicLong();
    final AtomicInteger connectionsEver = new AtomicInteger();

    private final ScriptedCluster cluster;
    private final int id;
    private final Context loop;
    private final HttpServer server;
    private final List<Stream> streams = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Exchange> held = new LinkedBlockingQueue<>();
    private volatile Consumer<Exchange> script = Exchange::serve;
    private volatile String advertisedUrl;
    private volatile boolean silent;

    ScriptedBroker(ScriptedCluster cluster, int id) {
        this.cluster = cluster;
        this.id = id;
        loop = cluster.vertx.getOrCreateContext();
        server = cluster.vertx
                .createHttpServer(FrameSocket.configure(new HttpServerOptions()))
                .requestHandler(request -> request.body().onSuccess(body -> cluster.serveHttp(request)))
                .webSocketHandler(socket -> streams.add(new Stream(socket)))
                .listen(0, "127.0.0.1")
                .await();
        advertisedUrl = url();
        cluster.vertx.setPeriodic(250, ignored -> tell(new Message.Heartbeat()));
    }

    String url() {
        return "http://127.0.0.1:" + server.actualPort();
    }

    BrokerStatus status() {
        return new BrokerStatus(id, advertisedUrl, "up", "test");
    }

    void advertise(String url) {
        advertisedUrl = url;
    }

    /** Decides what happens to each message from now on. */
    void script(Consumer<Exchange> newScript) {
        script = newScript;
    }

    /** Keeps messages of this type unanswered, for {@link #next}. */
    void hold(Class<? extends Message> type) {
        script(exchange -> {
            if (type.isInstance(exchange.message())) {
                held.add(exchange);
            } else {
                exchange.serve();
            }
        });
    }

    void behave() {
        script(Exchange::serve);
    }

    Exchange next() throws InterruptedException {
        return held.take();
    }

    long count(Class<? extends Message> type) {
        return received.stream().filter(type::isInstance).count();
    }

    int openStreams() {
        return streams.size();
    }

    void tell(Message message) {
        streams.forEach(stream -> stream.send(0, message));
    }

    /** Keeps its connections, and says nothing more: a paused process. */
    void freeze() {
        script(exchange -> {});
        silent = true;
    }

    void kill() {
        freeze();
        server.close().await();
    }

    void feedSubscribers() {
        streams.forEach(Stream::feed);
    }

    /** One message from a client, and what a script can do about it, from any thread. */
    final class Exchange {
        private final Stream stream;
        private final Frame frame;

        private Exchange(Stream stream, Frame frame) {
            this.stream = stream;
            this.frame = frame;
        }

        Message message() {
            return frame.message();
        }

        ByteBuffer batch() {
            return ((Message.Append) message()).batch();
        }

        void serve() {
            if (message() instanceof Message.LogRequest) {
                reply(apply());
            } else {
                loop.runOnContext(ignored -> stream.onSubscription(frame));
            }
        }

        /** Carries out the request, and tells the client nothing. */
        Message.Reply apply() {
            Message.LogRequest request = (Message.LogRequest) message();
            MemoryLog log = cluster.find(request.log());
            Message.Reply reply = log == null ? MemoryLog.refusal(ErrorCode.TOPIC_NOT_FOUND) : log.answer(request);
            loop.runOnContext(ignored -> cluster.feedSubscribers());
            return reply;
        }

        void reply(Message.Reply reply) {
            stream.send(frame.id(), reply);
        }

        void refuse(ErrorCode code) {
            reply(MemoryLog.refusal(code));
        }

        void refuseAsTrimmed(long startOffset) {
            reply(new Message.Failed(Problem.offsetTrimmed(0, startOffset)));
        }

        void leaveInDoubt() {
            reply(new Message.Failed(
                    Problem.of(ErrorCode.UNAVAILABLE, "the leader stepped down").withOutcome(Outcome.UNKNOWN)));
        }

        void hangUp() {
            stream.socket.close();
        }
    }

    private static final class Subscriber {
        LogId log;
        long offset;
        long credit;
    }

    private final class Stream implements FrameSocket.Listener {
        private final FrameSocket socket;
        private final Map<Integer, Subscriber> subscribers = new HashMap<>();

        Stream(ServerWebSocket webSocket) {
            socket = new FrameSocket(webSocket, this);
            connectionsEver.incrementAndGet();
            send(0, new Message.Hello(Message.VERSION, cluster.id, id));
        }

        @Override
        public void onFrame(Frame frame) {
            received.add(frame.message());
            script.accept(new Exchange(this, frame));
        }

        @Override
        public void onClosed(Throwable cause) {
            streams.remove(this);
        }

        void send(int frameId, Message message) {
            if (!silent) {
                socket.send(new Frame(frameId, message));
            }
        }

        void onSubscription(Frame frame) {
            if (frame.message() instanceof Message.Subscribe subscribe) {
                Subscriber subscriber = new Subscriber();
                subscriber.log = subscribe.log();
                subscriber.offset = subscribe.offset();
                subscriber.credit = subscribe.credit();
                subscribers.put(frame.id(), subscriber);
            } else if (frame.message() instanceof Message.Credit credit && subscribers.containsKey(frame.id())) {
                subscribers.get(frame.id()).credit += credit.bytes();
            } else {
                subscribers.remove(frame.id());
            }
            feed();
        }

        void feed() {
            subscribers.forEach((frameId, subscriber) -> {
                MemoryLog log = cluster.find(subscriber.log);
                while (log != null && subscriber.credit > 0 && log.read(subscriber.offset) != null) {
                    Message.Records records = log.read(subscriber.offset);
                    subscriber.offset = records.spans().get(0).nextOffset();
                    subscriber.credit -= records.batchBytes();
                    pushedBytes.addAndGet(records.batchBytes());
                    send(frameId, records);
                }
            });
        }
    }
}
