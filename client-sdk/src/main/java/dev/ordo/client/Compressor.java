package dev.ordo.client;

import dev.ordo.protocol.CompressedBatch;
import dev.ordo.protocol.Compression;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Compresses batches on threads of their own, where they hold up neither the event loop nor other senders. */
final class Compressor {
    private static final CompletableFuture<?> UNTOUCHED = CompletableFuture.completedFuture(null);
    private static final Executor WORKERS = workers();

    private final Compression compression;

    /** @throws InvalidRequest if the codec cannot run here */
    Compressor(Compression compression) {
        this.compression = OrdoException.beforeWriting(() -> CompressedBatch.requireUsable(compression));
    }

    /** Packs the batch in place. However the future completes, the batch is whole: at worst it stays as it was. */
    CompletableFuture<?> compress(ByteBuffer batch) {
        return CompressedBatch.isWorthTrying(batch, compression)
                ? CompletableFuture.runAsync(() -> CompressedBatch.compress(batch, compression), WORKERS)
                : UNTOUCHED;
    }

    /** They start when they are needed and end when they are idle, so nobody has to close them. */
    private static Executor workers() {
        int count = Runtime.getRuntime().availableProcessors();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                count,
                count,
                5,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory("ordo-compress", true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
