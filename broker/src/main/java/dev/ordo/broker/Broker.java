package dev.ordo.broker;

import dev.ordo.raft.peer.FormationException;
import dev.ordo.raft.peer.RefillNeededException;
import dev.ordo.storage.StorageException;
import dev.ordo.storage.file.Linux;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running broker. It stops when it is closed, or when a write fails. When it finds that it may have forgotten something,
 * it sets its data aside and starts again, empty, for its peers to refill.
 */
public final class Broker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Broker.class);

    private final BrokerConfig config;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    /** Null once stopped. Guarded by this. */
    private @Nullable Assembly assembly;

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
            throw broker.explained(e);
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
        if (assembly != null) {
            assembly.handOver();
            assembly.close();
            assembly = null;
        }
        ready.cancel(false);
        stopped.complete(null);
    }

    private synchronized void assemble() {
        Assembly parts = new Assembly(config);
        assembly = parts;
        CompletableFuture<Throwable> failure = new CompletableFuture<>();
        try {
            // No sooner: this loads a native library, for which opening the directory has made room on a full disk.
            Linux.withPatientThreads(() -> parts.start(() -> ready.complete(null), failure::complete));
        } catch (RuntimeException e) {
            recover(parts, e);
            return;
        }
        // On a thread of its own: closing waits for the one that reports the failure.
        failure.thenAcceptAsync(cause -> failed(parts, cause), task -> new Thread(task, "ordo-stop").start());
    }

    private synchronized void failed(Assembly parts, Throwable cause) {
        if (assembly != parts) {
            return;
        }
        try {
            recover(parts, cause instanceof RuntimeException known ? known : new IllegalStateException(cause));
        } catch (RuntimeException fatal) {
            ready.completeExceptionally(explained(fatal));
            stopped.completeExceptionally(explained(fatal));
        }
    }

    /** Takes the parts down, and starts new ones if peers can mend what went wrong. Otherwise it throws the cause. */
    private void recover(Assembly parts, RuntimeException cause) {
        boolean refill = cause instanceof RefillNeededException && parts.canBeRefilled();
        try {
            if (refill) {
                LOG.warn("This broker sets its data aside, to be refilled by its peers: {}", cause.getMessage());
                parts.directory().setAside();
            }
        } finally {
            parts.close();
            assembly = null;
        }
        if (!refill) {
            throw cause;
        }
        assemble();
    }

    private RuntimeException explained(RuntimeException cause) {
        if (cause instanceof RefillNeededException) {
            return new StartupException(
                    "Cannot use %s: %s, and there are too few peers to refill it. Form a new cluster from it and any backup with `ordo storage recover`."
                            .formatted(config.data(), cause.getMessage()),
                    cause);
        }
        if (cause instanceof StorageException || cause instanceof FormationException) {
            return new StartupException(String.valueOf(cause.getMessage()), cause);
        }
        if (cause instanceof UncheckedIOException io) {
            return new StartupException(
                    "Cannot use the data directory %s: %s".formatted(config.data(), io.getCause()), cause);
        }
        return cause;
    }
}
