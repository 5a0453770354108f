package dev.ordo.broker.order;

import dev.ordo.broker.core.Logs;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Passes a topic's trims on to its shards: by itself, one only hides records. This is in the memory of the sequencer's
 * leader, and a new one does it again. One thread uses it.
 */
final class ShardTrims {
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

    ShardTrims(UUID topicId, int shards, Logs logs) {
        this.topicId = topicId;
        this.logs = logs;
        attempts = new ArrayList<>(Collections.nCopies(shards, Attempt.NONE));
    }

    /** Asks each shard that is not yet known to start where it should. */
    void follow(long startOffset, Supplier<List<Long>> plan) {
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
}
