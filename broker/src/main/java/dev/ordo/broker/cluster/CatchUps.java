package dev.ordo.broker.cluster;

import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Brings this broker's metadata up to date for callers who have yet to prove who they are. They share each round and
 * hold no thread, so any number of wrong tokens costs the metadata group the same.
 */
final class CatchUps {
    /** Enough for an election, and leaves the request half of its ten seconds. */
    private static final long PATIENCE_MILLIS = 5_000;

    private static final Executor AFTER_GATHERING =
            CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS, Runnable::run);

    private final MetadataGroup metadata;
    private volatile boolean tried;

    /** The round that has not begun, and so covers all that was committed before now. Guarded by this. */
    private @Nullable CompletableFuture<Boolean> gathering;

    CatchUps(MetadataGroup metadata) {
        this.metadata = metadata;
        AtomicBoolean opened = new AtomicBoolean();
        metadata.watch(() -> {
            if (opened.compareAndSet(false, true)) {
                next();
            }
        });
    }

    /** Whether it has caught up since the start, or has found that there is no majority to catch up with. */
    boolean hasTried() {
        return tried;
    }

    CompletableFuture<Void> next() {
        CompletableFuture<Boolean> confirmed =
                new CompletableFuture<Boolean>().completeOnTimeout(false, PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        join(confirmed);
        return confirmed.thenAccept(byMajority -> {
            if (metadata.group().isPresent()) {
                tried = true;
            }
            if (!byMajority) {
                throw new ProblemException(
                        ErrorCode.UNAVAILABLE,
                        "this broker cannot check tokens against a majority of the brokers that hold the metadata; try again");
            }
        });
    }

    private void join(CompletableFuture<Boolean> confirmed) {
        round().thenAccept(passed -> {
            if (passed) {
                confirmed.complete(true);
            } else if (!confirmed.isDone()) {
                join(confirmed);
            }
        });
    }

    private synchronized CompletableFuture<Boolean> round() {
        if (gathering == null) {
            gathering = CompletableFuture.runAsync(this::begin, AFTER_GATHERING)
                    .thenCompose(begun -> metadata.confirmed())
                    .thenApply(Optional::isPresent);
        }
        return gathering;
    }

    private synchronized void begin() {
        gathering = null;
    }
}
