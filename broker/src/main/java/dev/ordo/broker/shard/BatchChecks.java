package dev.ordo.broker.shard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RecordBatch;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The only check that a shard's batches ever get: once in the log, a bad one would stop every reader at its offset.
 *
 * <p>A plain batch takes time by its size, and is checked on the spot. A compressed one of a few bytes can take
 * milliseconds, so it goes to a worker. Its producer's later batches, plain ones too, wait behind it to keep their order.
 * A producer has one batch with the workers at a time, so that one that sends many cannot hold up the others for long.
 */
final class BatchChecks {
    /** Charged beside a waiting batch's bytes, which bounds how many tiny ones can wait. */
    private static final int BYTES_PER_BATCH = 2 << 10;

    private static final Executor WORKERS = workers();

    private final ShardResources resources;

    /** Per producer with a batch that waits: completes once its newest has been passed on, or refused. */
    private final Map<Long, CompletableFuture<?>> newest = new ConcurrentHashMap<>();

    BatchChecks(ShardResources resources) {
        this.resources = resources;
    }

    /** Never blocks. Answers with a refusal, or else with what {@code accept} gives, which may run on another thread. */
    CompletableFuture<Message.Reply> check(ByteBuffer batch, Supplier<CompletableFuture<Message.Reply>> accept) {
        int at = batch.position();
        if (batch.remaining() < RecordBatch.HEADER_BYTES) {
            return checkNow(batch, accept);
        }
        long producer = RecordBatch.producerId(batch, at);
        if (!RecordBatch.isCompressed(batch, at) && (newest.isEmpty() || !newest.containsKey(producer))) {
            return checkNow(batch, accept);
        }
        int cost = batch.remaining() + BYTES_PER_BATCH;
        if (!resources.tryReserve(cost)) {
            return completedFuture(Refusals.OVERLOADED);
        }
        CompletableFuture<CompletableFuture<Message.Reply>> passedOn = new CompletableFuture<>();
        CompletableFuture<?> before = newest.put(producer, passedOn);
        Runnable submit = () -> passedOn.completeAsync(
                () -> {
                    resources.release(cost);
                    return checkNow(batch, accept);
                },
                WORKERS);
        if (before == null) {
            submit.run();
        } else {
            before.whenComplete((reply, failure) -> submit.run());
        }
        return passedOn.whenComplete((reply, failure) -> newest.remove(producer, passedOn))
                .thenCompose(reply -> reply);
    }

    private static CompletableFuture<Message.Reply> checkNow(
            ByteBuffer batch, Supplier<CompletableFuture<Message.Reply>> accept) {
        try {
            RecordBatch.validate(batch);
        } catch (ProblemException e) {
            return completedFuture(Refusals.notWritten(e.problem()));
        }
        return accept.get();
    }

    /** Each keeps room for the largest batch, so there are few, and they end when they are idle. */
    private static Executor workers() {
        int count = Math.min(4, Runtime.getRuntime().availableProcessors());
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                count,
                count,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory("ordo-batch-check", true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
