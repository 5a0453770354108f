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
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;

/**
 * This broker's connections to the others, shared by all Raft groups.
 *
 * <p>It keeps dialling each peer address, once per {@link Service}, and learns from the greeting which broker is there.
 * Everything above names brokers by id, so an address can change without Raft knowing. Calls go out on the connections
 * that we dialled, and come in on those that we accepted.
 */
public final class PeerNetwork implements AutoCloseable {
    /** An empty broker that answers at a peer address under a member's id. */
    public record Applicant(int brokerId, UUID directoryId) {}

    private static final int REDIAL_MILLIS = 100;

    private final Vertx vertx;
    private final Formation formation;
    private final NetClient client;
    private final List<NetServer> servers = new CopyOnWriteArrayList<>();
    private final Map<Service, Handler> handlers = new ConcurrentHashMap<>();
    private final Links links = new Links();
    private final Doorkeeper doorkeeper;
    private volatile boolean closed;

    public PeerNetwork(Vertx vertx, Formation formation) {
        this.vertx = vertx;
        this.formation = formation;
        doorkeeper = new Doorkeeper(formation, links);
        client = vertx.createNetClient(new NetClientOptions().setConnectTimeout(1000));
    }

    /** Listens on that many event loops, then starts dialling. Fails with the bind error. */
    public CompletableFuture<Void> start(Address address, int eventLoops) {
        List<Future<NetServer>> listening = new ArrayList<>();
        for (int i = 0; i < eventLoops; i++) {
            Promise<NetServer> bound = Promise.promise();
            listening.add(bound.future());
            newContext().runOnContext(unused -> {
                NetServer server = vertx.createNetServer()
                        .connectHandler(
                                socket -> new Connection.Accepted(socket, doorkeeper, links, this::handlerOf).open());
                servers.add(server);
                server.listen(address.port(), address.socketHost()).onComplete(bound);
            });
        }
        return Future.all(listening).toCompletionStage().toCompletableFuture().thenRun(() -> {
            formation.begin();
            for (Service service : Service.values()) {
                formation.peers().forEach(peer -> newContext().runOnContext(unused -> dial(peer, service)));
            }
        });
    }

    /** Call it before {@link #start}. Calls to a service with no handler go unanswered. */
    public void serve(Service service, Handler handler) {
        handlers.put(service, handler);
    }

    /** The watcher hears a broker's id, on an event loop, whenever it comes up or goes down. */
    public void watch(IntConsumer watcher) {
        links.watch(watcher);
    }

    /** Whether another broker is connected and has been heard from lately. */
    public boolean isUp(int brokerId) {
        return links.incarnationUp(brokerId) > 0;
    }

    /** Whether it is up as this very incarnation. */
    public boolean isUp(int brokerId, int incarnation) {
        return links.incarnationUp(brokerId) == incarnation;
    }

    /** Why the brokers at some peer addresses were turned away. */
    public List<String> refusals() {
        return doorkeeper.refusals();
    }

    public List<Applicant> applicants() {
        return doorkeeper.applicants();
    }

    /** Tells the network which directory the cluster has agreed on for a broker. It then refuses the earlier ones. */
    public void learn(int brokerId, int incarnation, UUID directoryId) {
        doorkeeper.learn(brokerId, incarnation, directoryId);
    }

    /** Never blocks. Calls to one service of one broker arrive in the order that they were made. */
    public void call(int brokerId, Service service, Payload payload, long timeoutMillis, Callback callback) {
        Calls calls = links.calls(brokerId, service);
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
        links.stopWatching();
        client.close().await();
        servers.forEach(server -> server.close().await());
        doorkeeper.close();
    }

    private Handler handlerOf(Service service) {
        return handlers.getOrDefault(service, (body, reply) -> {});
    }

    private Context newContext() {
        return ((VertxInternal) vertx).createEventLoopContext();
    }

    private void dial(Address address, Service service) {
        if (closed) {
            return;
        }
        Context context = vertx.getOrCreateContext();
        Runnable redial = () -> {
            if (!closed) {
                context.runOnContext(unused -> vertx.setTimer(REDIAL_MILLIS, timer -> dial(address, service)));
            }
        };
        client.connect(address.port(), address.socketHost())
                .onSuccess(socket -> new Connection.Dialled(socket, doorkeeper, links, address, service, redial).open())
                .onFailure(unreachable -> {
                    doorkeeper.unreachable(address);
                    redial.run();
                });
    }
}
