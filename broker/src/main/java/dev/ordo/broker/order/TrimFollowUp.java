package dev.ordo.broker.order;

import dev.ordo.broker.core.Logs;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * What a sequencer's leader owes after a trim, which by itself only hides records: it trims the shards, and later drops
 * the cuts. All of this is in its memory, and a new leader does it again. One thread uses it.
 */
final class TrimFollowUp {
    /** Beyond the idempotency window, for the retries of producers. */
    private static final Duration RETRY_TIME = Duration.ofMinutes(2);

    private record Attempt(long before, CompletableFuture<Message.Reply> reply) {
        static final Attempt NONE = new Attempt(0, CompletableFuture.completedFuture(new Message.Bounds(0, 0, 0)));

        boolean needsAnother(long wanted) {
            return reply.isDone() && (before < wanted || reply.join() instanceof Message.Failed);
        }
    }

    private final UUID topicId;
    private final Logs logs;
    private final List<Attempt> attempts;

    private long plannedFor;
    private List<Long> shardStarts = List.of();

    private long neededFrom;
    private long seenStart;
    private long seenNanos;

    TrimFollowUp(UUID topicId, int shards, Logs logs) {
        this.topicId = topicId;
        this.logs = logs;
        attempts = new ArrayList<>(Collections.nCopies(shards, Attempt.NONE));
    }

    /** Asks each shard that is not yet known to start where it should. */
    void trimShards(long startOffset, Supplier<List<Long>> plan) {
        if (startOffset > plannedFor) {
            shardStarts = plan.get();
            plannedFor = startOffset;
        }
        for (int shard = 0; shard < shardStarts.size(); shard++) {
            long before = shardStarts.get(shard);
            if (attempts.get(shard).needsAnother(before)) {
                attempts.set(
                        shard, new Attempt(before, logs.send(new Message.Trim(new LogId(topicId, shard), before))));
            }
        }
    }

    /**
     * A repeated append must get its first offsets even if its records have been trimmed, and only their cut has those. So
     * cuts outlive a trim by as long as a shard remembers an idempotency key, which is up to an eighth over the window.
     */
    long cutsNeededFrom(long startOffset, Duration idempotencyWindow, long nowNanos) {
        Duration grace = idempotencyWindow.plus(idempotencyWindow.dividedBy(8)).plus(RETRY_TIME);
        if (seenStart > neededFrom && Duration.ofNanos(nowNanos - seenNanos).compareTo(grace) >= 0) {
            neededFrom = seenStart;
        }
        if (seenStart == neededFrom) {
            seenStart = startOffset;
            seenNanos = nowNanos;
        }
        return neededFrom;
    }
}
