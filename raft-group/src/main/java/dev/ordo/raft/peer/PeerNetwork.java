package dev.ordo.raft.peer;

import dev.ordo.raft.peer.Connection.Dialled.Found;
import dev.ordo.raft.peer.Connection.Dialled.Outcome;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.dns.AddressResolverOptions;
import io.vertx.core.internal.VertxInternal;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetSocket;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This broker's connections to the others, shared by all Raft groups.
 *
 * <p>It keeps dialling each address in its {@link AddressBook}, and learns from the greeting which broker is there.
 * Everything above names brokers by id, so an address can change without Raft knowing. Calls go out on the connections
 * that we dialled, and come in on those that we accepted.
 */
public final class PeerNetwork implements AutoCloseable {
    /** An empty broker that answers at a peer address, under a new id or a member's. */
    public record Applicant(int brokerId, UUID directoryId) {}

    private static final Logger LOG = LoggerFactory.getLogger(PeerNetwork.class);
    private static final int REDIAL_MILLIS = 100;

    private final Vertx vertx;
    private final Formation formation;
    private final NetClient client;
    private final List<Context> loops = new CopyOnWriteArrayList<>();
    private final List<NetServer> servers = new CopyOnWriteArrayList<>();
    private final Map<Service, Handler> handlers = new ConcurrentHashMap<>();
    private final Links links = new Links();
    private final Refusals refusals = new Refusals();
    private final Applicants applicants = new Applicants();
    private final PeerTraffic traffic = new PeerTraffic();
    private final Set<Address> unresolved = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    public PeerNetwork(Vertx vertx, Formation formation) {
        this.vertx = vertx;
        this.formation = formation;
        client = vertx.createNetClient(new NetClientOptions().setConnectTimeout(1000));
    }

    /** For the Vert.x that this runs on. A name may lead elsewhere at each start of its broker, whatever its record's lifetime. */
    public static AddressResolverOptions resolverOptions() {
        return new AddressResolverOptions()
                .setCacheMaxTimeToLive(1)
                .setCacheNegativeTimeToLive(0)
                .setHostsRefreshPeriod(1)
                .setHostsRefreshPeriodUnit(TimeUnit.SECONDS)
                .setQueryTimeout(2_000);
    }

    /** Listens on that many event loops, then starts dialling. Fails with the bind error. */
    public CompletableFuture<Void> start(PeerPort port, int eventLoops) {
        Doorkeeper doorkeeper = new Doorkeeper(formation, port, links, refusals, applicants);
        Connection.Shared shared = new Connection.Shared(doorkeeper, links, traffic, port.tls());
        Stream.generate(((VertxInternal) vertx)::createEventLoopContext)
                .limit(eventLoops)
                .forEach(loops::add);
        List<Future<NetServer>> listening =
                loops.stream().map(loop -> listen(loop, port.listen(), shared)).toList();
        return Future.all(listening).toCompletionStage().toCompletableFuture().thenRun(() -> {
            formation.begin();
            Diallers diallers =
                    new Diallers((address, brokerId, service) -> dial(shared, address, brokerId, service), address -> {
                        unresolved.remove(address);
                        doorkeeper.unreachable(address);
                    });
            loops.get(0).runOnContext(unused -> keepDialling(diallers));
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
        return refusals.current();
    }

    public List<Applicant> applicants() {
        return applicants.due(System.nanoTime());
    }

    /** Tells the network which directory the cluster has agreed on for a broker. It then refuses the earlier ones. */
    public void learn(int brokerId, int incarnation, UUID directoryId) {
        formation.cluster().ifPresent(cluster -> formation.roster().learn(cluster, brokerId, incarnation, directoryId));
    }

    /** Tells the network that a broker was decommissioned. Its id is refused for good; if it is this one, it is told to stop. */
    public void retire(int brokerId) {
        formation.decommissioned(brokerId);
    }

    /** Where another broker last said that it can be reached. */
    public Optional<Address> addressOf(int brokerId) {
        return Optional.ofNullable(formation.book().contacts().get(brokerId)).map(Contact::address);
    }

    public PeerTraffic traffic() {
        return traffic;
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
        formation.end();
    }

    private Handler handlerOf(Service service) {
        return handlers.getOrDefault(service, (body, reply) -> {});
    }

    private Future<NetServer> listen(Context loop, Address address, Connection.Shared shared) {
        Promise<NetServer> bound = Promise.promise();
        loop.runOnContext(unused -> {
            NetServer server = vertx.createNetServer().connectHandler(socket -> {
                formation.dialled();
                new Connection.Accepted(socket, shared, this::handlerOf).open();
            });
            servers.add(server);
            server.listen(address.port(), address.socketHost()).onComplete(bound);
        });
        return bound.future();
    }

    private void keepDialling(Diallers diallers) {
        if (!closed) {
            vertx.setTimer(REDIAL_MILLIS, timer -> keepDialling(diallers));
            formation.reconsider();
            diallers.tick(formation.book().addresses());
        }
    }

    @SuppressWarnings("EnumOrdinal")
    private CompletableFuture<Outcome> dial(
            Connection.Shared shared, Address address, int brokerId, @Nullable Service service) {
        // The entries to different followers go out on different loops.
        Context loop = loops.get(Math.floorMod(brokerId + (service == null ? 0 : service.ordinal()), loops.size()));
        CompletableFuture<Outcome> ended = new CompletableFuture<>();
        loop.runOnContext(unused -> connect(address)
                .onSuccess(socket -> new Connection.Dialled(socket, shared, address, service)
                        .open()
                        .thenAccept(ended::complete))
                .onFailure(cause -> {
                    shared.doorkeeper().unreachable(address);
                    ended.complete(notConnected(address, cause));
                }));
        return ended;
    }

    /** The client throws once it is closed, which can happen at any moment. */
    private Future<NetSocket> connect(Address address) {
        return Future.future(connected ->
                client.connect(address.port(), address.socketHost()).onComplete(connected));
    }

    private Outcome notConnected(Address address, Throwable cause) {
        refusals.over(address);
        if (!(cause instanceof UnknownHostException)) {
            return Outcome.of(Found.NOTHING_YET);
        }
        if (unresolved.add(address)) {
            LOG.info("The name of the peer at {} does not resolve yet", address);
        }
        return Outcome.of(Found.OBSTACLE);
    }
}
