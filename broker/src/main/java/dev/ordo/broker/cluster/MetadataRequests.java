package dev.ordo.broker.cluster;

import dev.ordo.broker.metadata.Change;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.ProblemException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs requests that read and change the metadata. Each is blocking code, on a worker of its own. */
final class MetadataRequests implements AutoCloseable {
    private static final int MAX_REQUESTS = 256;

    private final ExecutorService workers = new ThreadPoolExecutor(
            0,
            MAX_REQUESTS,
            30,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            new DefaultThreadFactory("ordo-admin", true));
    private final MetadataGroup metadata;

    MetadataRequests(MetadataGroup metadata) {
        this.metadata = metadata;
    }

    <T> CompletableFuture<T> run(Function<Deadline, T> request) {
        Deadline deadline = new Deadline();
        try {
            return CompletableFuture.supplyAsync(() -> request.apply(deadline), workers);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(
                    new ProblemException(ErrorCode.OVERLOADED, "too many requests wait for the metadata; slow down"));
        }
    }

    Metadata confirmed(Deadline deadline) {
        return deadline.retry(TopicAdmin.NO_QUORUM, metadata::confirmed);
    }

    /** Makes one attempt at a change, and returns the metadata after it. */
    Metadata change(Change change, Deadline deadline) {
        return afterChange(() -> {
            deadline.retry(TopicAdmin.NO_QUORUM, () -> metadata.propose(change).thenApply(done -> Optional.of(change)));
            return confirmed(deadline);
        });
    }

    /** Once a change has been proposed, a failure no longer means that nothing happened. */
    static <T> T afterChange(Supplier<T> step) {
        try {
            return step.get();
        } catch (ProblemException e) {
            throw new ProblemException(e.problem().withOutcome(Outcome.UNKNOWN));
        }
    }

    @Override
    public void close() {
        workers.shutdown();
    }
}
