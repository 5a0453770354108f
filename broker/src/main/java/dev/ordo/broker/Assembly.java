package dev.ordo.broker;

import static java.util.Objects.requireNonNullElse;

import dev.ordo.broker.cluster.BrokerAdmin;
import dev.ordo.broker.cluster.Caretaker;
import dev.ordo.broker.cluster.Census;
import dev.ordo.broker.cluster.Health;
import dev.ordo.broker.cluster.LocalReplicas;
import dev.ordo.broker.cluster.Mover;
import dev.ordo.broker.cluster.Router;
import dev.ordo.broker.cluster.ShardUpkeep;
import dev.ordo.broker.cluster.TokenAdmin;
import dev.ordo.broker.cluster.TopicAdmin;
import dev.ordo.broker.cluster.TopicLogs;
import dev.ordo.broker.group.Timekeeper;
import dev.ordo.broker.http.Backend;
import dev.ordo.broker.http.FrontEnd;
import dev.ordo.broker.http.FrontEndOptions;
import dev.ordo.broker.metadata.Member;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.meters.MeteredLogs;
import dev.ordo.broker.order.OrderKeeper;
import dev.ordo.broker.retention.ClusterClock;
import dev.ordo.broker.retention.RetentionKeeper;
import dev.ordo.broker.security.Credentials;
import dev.ordo.broker.shard.ShardResources;
import dev.ordo.protocol.ProblemException;
import dev.ordo.raft.RaftHost;
import dev.ordo.raft.peer.Address;
import dev.ordo.raft.peer.Formation;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.PeerPort;
import dev.ordo.storage.DataDirectory;
import dev.ordo.storage.log.ShardLog;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A broker's parts on one state of its data directory: wired together here, and taken apart again in reverse. */
final class Assembly {
    private static final Logger LOG = LoggerFactory.getLogger(Assembly.class);
    private static final String VERSION =
            requireNonNullElse(Assembly.class.getPackage().getImplementationVersion(), "development");
    /** The other half of the cores is for the groups' own threads. */
    private static final int EVENT_LOOPS = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);

    private final BrokerConfig config;
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final DataDirectory directory;
    private @Nullable Formation membership;
    private @Nullable RaftHost host;
    private volatile boolean stopping;

    /** Only opens the directory. */
    Assembly(BrokerConfig config) {
        this.config = config;
        directory = own(DataDirectory.open(config.data()));
    }

    DataDirectory directory() {
        return directory;
    }

    /** Returns once both ports listen. The callbacks run on any thread, and must not block. */
    void start(Runnable ready, Consumer<Throwable> failed) {
        int id = config.id();
        Formation formation = new Formation(directory, id, config.peers());
        membership = formation;
        CompletableFuture<Void> warm = CompletableFuture.runAsync(() -> ShardLog.warmUp(directory.scratch()));
        own(() -> warm.exceptionally(firstAppendWillTell -> null).join());
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(EVENT_LOOPS)
                // The default of 2 s warns of mere class loading, when several brokers start on a small machine.
                .setMaxEventLoopExecuteTime(TimeUnit.SECONDS.toNanos(10))
                .setWarningExceptionTime(TimeUnit.SECONDS.toNanos(30))
                .setAddressResolverOptions(PeerNetwork.resolverOptions())
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        own(() -> vertx.close().await());
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        BrokerMeters meters = new BrokerMeters(registry, failed);

        Credentials credentials = own(credentials(vertx, registry));
        PeerNetwork network = own(new PeerNetwork(vertx, formation));
        RaftHost raft =
                own(new RaftHost(id, vertx, directory, network, config.journalBytes(), config.segmentBytes(), meters));
        host = raft;
        raft.scrubEvery(config.scrubInterval());
        MetadataGroup metadata = new MetadataGroup(id, raft, network);
        ClusterClock clock = new ClusterClock(id, network);
        LocalReplicas replicas = new LocalReplicas(raft, metadata, own(new ShardResources(registry, clock::timestamp)));
        meters.watch(raft, replicas);
        Router router = new Router(id, metadata, replicas, network);
        Census census = new Census(id, metadata, replicas, network);
        own(new ShardUpkeep(id, metadata, replicas, census, failed));
        own(new RetentionKeeper(metadata, replicas, clock, registry)).start();
        own(new OrderKeeper(metadata, replicas::reached, clock::lastAgreed));
        TopicAdmin topics = own(new TopicAdmin(metadata, router, census));
        Caretaker caretaker = own(new Caretaker(
                new Member.Profile(config.url().toString(), VERSION, config.rack(), config.metadataVoters()),
                metadata,
                replicas,
                router,
                topics,
                network,
                failed));
        own(new Timekeeper(replicas::coordinators, registry, failed));
        Mover mover = own(new Mover(config.copyRate(), raft, metadata, replicas, census, failed));
        MeteredLogs logs = new MeteredLogs(new TopicLogs(metadata, router), registry);
        Health health = new Health(
                formation,
                network,
                raft,
                metadata,
                census,
                () -> caretaker.ready().isDone() && !stopping,
                () -> !credentials.troubles().isEmpty(),
                logs::traffic,
                mover::status);
        meters.watch(config, VERSION, network, census, health);

        Address http = config.listen();
        FrontEndOptions options = new FrontEndOptions(
                id, http.socketHost(), http.port(), EVENT_LOOPS, config.hostNames(), config.corsOrigins());
        Backend backend = new Backend(
                logs,
                topics,
                health,
                own(new BrokerAdmin(metadata, census, mover)),
                credentials.gate(own(new TokenAdmin(id, metadata, network))),
                registry);
        own(bound("--listen", http, FrontEnd.start(vertx, options, backend, credentials.forClients())));
        PeerPort peerPort = new PeerPort(config.peerListen(), config.peerAdvertise(), VERSION, credentials.forPeers());
        bound("--peer-listen", config.peerListen(), network.start(peerPort, EVENT_LOOPS));

        caretaker.ready().thenRun(directory::dropRestored);
        caretaker.ready().thenRun(ready);
        formation.refused().thenAccept(failed);
        formation.admitted().thenAccept(caretaker::start);
    }

    /** Whether the others are a majority without this broker. */
    boolean canBeRefilled() {
        return membership != null && membership.canBeRefilled();
    }

    /** Lets other brokers take the lead while this one still answers, so that clients wait for no election. */
    void handOver() {
        stopping = true;
        if (host != null) {
            host.handOverAll();
        }
    }

    void close() {
        stopping = true;
        directory.space().stopWaiting();
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LOG.warn("A part of the broker did not close cleanly", e);
            }
        }
    }

    private Credentials credentials(Vertx vertx, PrometheusMeterRegistry registry) {
        try {
            return new Credentials(vertx, config.security(), registry);
        } catch (ProblemException e) {
            throw new StartupException("Cannot use this broker's credentials: " + e.getMessage(), e);
        }
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    private static <T> T bound(String flag, Address address, CompletableFuture<T> listening) {
        try {
            return listening.join();
        } catch (CompletionException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            throw new StartupException(
                    "Cannot listen on %s: %s. Stop whatever uses it, or choose another with %s."
                            .formatted(address, cause.getMessage(), flag),
                    cause);
        }
    }
}
