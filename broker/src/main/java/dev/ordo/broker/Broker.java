package dev.ordo.broker;

import static java.util.Objects.requireNonNullElse;

import dev.ordo.broker.cluster.Caretaker;
import dev.ordo.broker.cluster.Census;
import dev.ordo.broker.cluster.Health;
import dev.ordo.broker.cluster.LocalReplicas;
import dev.ordo.broker.cluster.Router;
import dev.ordo.broker.cluster.TopicAdmin;
import dev.ordo.broker.http.FrontEnd;
import dev.ordo.broker.http.FrontEndOptions;
import dev.ordo.broker.metadata.Member;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.shard.ShardResources;
import dev.ordo.raft.RaftHost;
import dev.ordo.raft.peer.Address;
import dev.ordo.raft.peer.ClusterIdentity;
import dev.ordo.raft.peer.Formation;
import dev.ordo.raft.peer.FormationException;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.storage.DataDirectory;
import dev.ordo.storage.StorageException;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running broker. This is where its parts are wired together, and taken apart again in reverse. */
public final class Broker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Broker.class);
    private static final String VERSION =
            requireNonNullElse(Broker.class.getPackage().getImplementationVersion(), "development");
    /** The other half of the cores is for the groups' own threads. */
    private static final int EVENT_LOOPS = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);

    private final BrokerConfig config;
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private volatile boolean stopping;

    private Broker(BrokerConfig config) {
        this.config = config;
    }

    /** Returns once both ports listen. Throws a {@link StartupException} for what an operator can mend. */
    public static Broker start(BrokerConfig config) {
        Broker broker = new Broker(config);
        try {
            broker.assemble();
            return broker;
        } catch (RuntimeException e) {
            broker.close();
            throw explained(e, config);
        }
    }

    /** Where clients reach this broker. */
    public URI url() {
        return config.url();
    }

    /** Completes once the cluster has formed and this broker has caught up. Fails if the broker stops first. */
    public CompletableFuture<Void> ready() {
        return ready;
    }

    /** Completes once the broker has stopped; exceptionally, with the cause, if it had to stop itself. */
    public CompletableFuture<Void> stopped() {
        return stopped;
    }

    @Override
    public synchronized void close() {
        stopping = true;
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LOG.warn("A part of the broker did not close cleanly", e);
            }
        }
        Throwable cause = failure.get();
        if (cause == null) {
            ready.cancel(false);
            stopped.complete(null);
        } else {
            ready.completeExceptionally(cause);
            stopped.completeExceptionally(cause);
        }
    }

    private synchronized void assemble() {
        int id = config.id();
        DataDirectory directory = own(DataDirectory.open(config.data()));
        Formation formation = new Formation(directory, id, config.peers());
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(EVENT_LOOPS)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        own(() -> vertx.close().await());
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        BrokerMeters meters = new BrokerMeters(registry, this::fail);

        PeerNetwork network = own(new PeerNetwork(vertx, formation));
        RaftHost host =
                own(new RaftHost(vertx, directory, network, config.journalBytes(), config.segmentBytes(), meters));
        MetadataGroup metadata = new MetadataGroup(id, host, network);
        LocalReplicas replicas = new LocalReplicas(id, host, metadata, own(new ShardResources(registry)));
        meters.watch(host, replicas);
        Router router = new Router(id, metadata, replicas, network);
        Census census = new Census(id, metadata, replicas, network);
        TopicAdmin topics = own(new TopicAdmin(metadata, router, census));
        Member self =
                new Member(id, ClusterIdentity.FIRST_INCARNATION, config.url().toString(), VERSION);
        Caretaker caretaker = own(new Caretaker(self, metadata, replicas, topics, network, this::fail));
        Health health = new Health(formation, network, metadata, census, () -> ready.isDone() && !stopping);

        Address http = config.listen();
        FrontEndOptions options = new FrontEndOptions(
                id, http.socketHost(), http.port(), EVENT_LOOPS, config.hostNames(), config.corsOrigins());
        own(bound("--listen", http, FrontEnd.start(vertx, options, router, topics, health, registry)));
        bound("--peer-listen", config.peerListen(), network.start(config.peerListen(), EVENT_LOOPS));

        caretaker.ready().thenRun(() -> ready.complete(null));
        formation.formed().thenAccept(caretaker::start).exceptionally(refused -> {
            fail(requireNonNullElse(refused.getCause(), refused));
            return null;
        });
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    /** Called from any thread, often one that closing waits for. */
    private void fail(Throwable cause) {
        if (!stopping && failure.compareAndSet(null, explained(cause, config))) {
            stopping = true;
            new Thread(this::close, "ordo-stop").start();
        }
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

    private static RuntimeException explained(Throwable cause, BrokerConfig config) {
        if (cause instanceof StorageException || cause instanceof FormationException) {
            return new StartupException(String.valueOf(cause.getMessage()), cause);
        }
        if (cause instanceof UncheckedIOException io) {
            return new StartupException(
                    "Cannot use the data directory %s: %s".formatted(config.data(), io.getCause()), cause);
        }
        return cause instanceof RuntimeException unexpected ? unexpected : new IllegalStateException(cause);
    }
}
