package dev.ordo.raft.peer;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.internal.VertxInternal;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetSocket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This broker's connections to the others, shared by all Raft groups.
 *
 * <p>It keeps dialling each peer address, once per {@link Service}, and learns from the greeting which broker is there.
 * Everything above names brokers by id, so an address can change without Raft knowing. Calls go out on the connections
 * that we dialled, and come in on those that we accepted.
 */
@SuppressWarnings("EnumOrdinal") // The order of the services is part of the protocol.
public final class PeerNetwork implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeerNetwork.class);
    private static final int REDIAL_MILLIS = 100;
    private static final Service[] SERVICES = Service.values();

    private final Vertx vertx;
    private final Formation formation;
    private final NetClient client;
    private final List<NetServer> servers = new CopyOnWriteArrayList<>();
    private final Map<Service, Handler> handlers = new ConcurrentHashMap<>();
    private final Map<Integer, AtomicReferenceArray<@Nullable Calls>> links = new ConcurrentHashMap<>();
    private final Set<Integer> up = ConcurrentHashMap.newKeySet();
    private final List<IntConsumer> watchers = new CopyOnWriteArrayList<>();
    private final Map<Address, String> refusals = new ConcurrentHashMap<>();
    private volatile boolean closed;

    public PeerNetwork(Vertx vertx, Formation formation) {
        this.vertx = vertx;
        this.formation = formation;
        client = vertx.createNetClient(new NetClientOptions().setConnectTimeout(1000));
    }

    /** Listens on that many event loops, then starts dialling. Fails with the bind error. */
    public CompletableFuture<Void> start(Address address, int eventLoops) {
        List<Future<NetServer>> listening = new ArrayList<>();
        for (int i = 0; i < eventLoops; i++) {
            Promise<NetServer> bound = Promise.promise();
            listening.add(bound.future());
            newContext().runOnContext(unused -> {
                NetServer server = vertx.createNetServer().connectHandler(socket -> new Accepted(socket).open());
                servers.add(server);
                server.listen(address.port(), address.socketHost()).onComplete(bound);
            });
        }
        return Future.all(listening).toCompletionStage().toCompletableFuture().thenRun(() -> {
            for (Service service : SERVICES) {
                formation.peers().forEach(peer -> newContext().runOnContext(unused -> dial(peer, service)));
            }
        });
    }

    /** Until a service has its handler, connections to it are turned away. A broker counts as up once it serves all. */
    public void serve(Service service, Handler handler) {
        handlers.put(service, handler);
    }

    /** The watcher hears a broker's id, on an event loop, whenever it comes up or goes down. */
    public void watch(IntConsumer watcher) {
        watchers.add(watcher);
    }

    /** Whether another broker is connected and has been heard from lately. */
    public boolean isUp(int brokerId) {
        return up.contains(brokerId);
    }

    /** Why the brokers at some peer addresses were turned away. */
    public List<String> refusals() {
        return List.copyOf(refusals.values());
    }

    /** Never blocks. Calls to one service of one broker arrive in the order that they were made. */
    public void call(int brokerId, Service service, Payload payload, long timeoutMillis, Callback callback) {
        AtomicReferenceArray<@Nullable Calls> link = links.get(brokerId);
        Calls calls = link == null ? null : link.get(service.ordinal());
        if (calls == null) {
            callback.failed(new CallFailedException("Broker " + brokerId + " is not connected", false));
        } else {
            calls.call(payload, timeoutMillis, callback);
        }
    }

    /** A {@link #call} whose reply is copied to the heap. The future fails with a {@link CallFailedException}. */
    public CompletableFuture<ByteBuffer> ask(int brokerId, Service service, Payload payload, long timeoutMillis) {
        CompletableFuture<ByteBuffer> reply = new CompletableFuture<>();
        call(brokerId, service, payload, timeoutMillis, new Callback() {
            @Override
            public void replied(ByteBuf body) {
                reply.complete(ByteBuffer.wrap(ByteBufUtil.getBytes(body)));
            }

            @Override
            public void failed(CallFailedException cause) {
                reply.completeExceptionally(cause);
            }
        });
        return reply;
    }

    @Override
    public void close() {
        closed = true;
        client.close().await();
        servers.forEach(server -> server.close().await());
    }

    private Context newContext() {
        return ((VertxInternal) vertx).createEventLoopContext();
    }

    private void dial(Address address, Service service) {
        if (!closed) {
            client.connect(address.port(), address.socketHost())
                    .onSuccess(socket -> new Dialled(socket, address, service).open())
                    .onFailure(unreachable -> vertx.setTimer(REDIAL_MILLIS, unused -> dial(address, service)));
        }
    }

    private synchronized void changeLink(int brokerId, Service service, @Nullable Calls from, @Nullable Calls to) {
        AtomicReferenceArray<@Nullable Calls> link =
                links.computeIfAbsent(brokerId, unused -> new AtomicReferenceArray<>(SERVICES.length));
        link.compareAndSet(service.ordinal(), from, to);
        boolean whole = true;
        for (int i = 0; i < link.length(); i++) {
            whole &= link.get(i) != null;
        }
        if (!closed && (whole ? up.add(brokerId) : up.remove(brokerId))) {
            LOG.info("Broker {} is {}", brokerId, whole ? "up" : "down");
            watchers.forEach(watcher -> watcher.accept(brokerId));
        }
    }

    /** Null if the two are members of one cluster, or may yet become so. */
    private static @Nullable String objection(Greeting own, Greeting other) {
        ClusterIdentity ours = own.cluster();
        ClusterIdentity theirs = other.cluster();
        if (other.protocol() != own.protocol()) {
            return "it speaks peer protocol %d, and this broker %d".formatted(other.protocol(), own.protocol());
        }
        if (ours != null && theirs != null && !ours.id().equals(theirs.id())) {
            return "it belongs to another cluster, " + theirs.id();
        }
        if (ours != null && !ours.includes(other)) {
            return "its data directory is not that of this cluster's broker " + other.brokerId();
        }
        return null;
    }

    private static boolean admits(Greeting own, Greeting other) {
        return own.cluster() != null
                && other.cluster() != null
                && objection(own, other) == null
                && !own.isSameBroker(other);
    }

    /** The calling end. Our greeting's id names the service, and the answer's id is 1 if the other end will serve it. */
    private final class Dialled implements Wire.Receiver {
        private final Wire wire;
        private final Address address;
        private final Service service;
        private final Context context = vertx.getOrCreateContext();
        private final Greeting own = formation.greeting();
        private @Nullable Greeting other;
        private @Nullable Calls calls;

        Dialled(NetSocket socket, Address address, Service service) {
            wire = new Wire(socket);
            this.address = address;
            this.service = service;
        }

        void open() {
            wire.open(this);
            wire.send(service.ordinal(), Payload.of(own.encode()));
        }

        @Override
        public void received(int id, ByteBuf body) {
            if (calls != null) {
                calls.replied(id, body);
                return;
            }
            Greeting greeting = Greeting.decode(ByteBufUtil.getBytes(body));
            other = greeting;
            formation.heard(address, greeting);
            note(objection(own, greeting));
            if (id == 1 && admits(own, greeting)) {
                calls = new Calls(wire, greeting.brokerId());
                changeLink(greeting.brokerId(), service, null, calls);
            } else {
                wire.close();
            }
        }

        private void note(@Nullable String objection) {
            if (objection == null) {
                refusals.remove(address);
                return;
            }
            String refusal = "The broker at %s is refused: %s".formatted(address, objection);
            if (!refusal.equals(refusals.put(address, refusal))) {
                LOG.warn(refusal);
            }
        }

        @Override
        public void tick() {
            if (calls != null) {
                calls.expire();
            }
        }

        @Override
        public void closed() {
            if (calls != null && other != null) {
                changeLink(other.brokerId(), service, calls, null);
                calls.close();
            }
            if (!closed && (other == null || !own.isSameBroker(other))) {
                context.runOnContext(unused -> vertx.setTimer(REDIAL_MILLIS, timer -> dial(address, service)));
            }
        }
    }

    /** The answering end. */
    private final class Accepted implements Wire.Receiver {
        private final Wire wire;
        private @Nullable Handler handler;

        Accepted(NetSocket socket) {
            wire = new Wire(socket);
        }

        void open() {
            wire.open(this);
        }

        @Override
        public void received(int id, ByteBuf body) {
            if (handler != null) {
                if (body.isReadable()) {
                    handler.handle(body, reply -> wire.send(id, reply));
                }
                return;
            }
            Greeting own = formation.greeting();
            if (admits(own, Greeting.decode(ByteBufUtil.getBytes(body)))) {
                handler = handlers.get(SERVICES[id]);
            }
            wire.send(handler == null ? 0 : 1, Payload.of(own.encode()));
            if (handler == null) {
                wire.close();
            }
        }
    }
}
