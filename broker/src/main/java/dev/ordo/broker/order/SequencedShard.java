package dev.ordo.broker.order;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.core.Logs;
import dev.ordo.broker.core.Replica;
import dev.ordo.broker.shard.Refusals;
import dev.ordo.broker.shard.ShardReplica;
import dev.ordo.broker.shard.ShardResources;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import dev.ordo.raft.RaftGroup;
import java.util.concurrent.CompletableFuture;

/**
 * A shard of a global topic that has several. It is a shard like any other, but acknowledges an append only once a cut
 * covers it, and with the topic's offsets. So whatever is sent after that comes in a later cut, on whichever shard.
 */
public final class SequencedShard implements Replica {
    /** The shard's own refusal names a shard offset. */
    private static final Message.Failed KEY_REUSED = Refusals.notWritten(
            ErrorCode.IDEMPOTENCY_KEY_REUSED,
            "the idempotency key was used for other records; give each request a key of its own");

    private final ShardReplica shard;
    private final AwaitedCuts cuts;
    private final Message.Failed needsOneShard;

    /** It reaches the sequencer through {@code logs}. */
    public SequencedShard(String topic, LogId log, ShardReplica shard, Logs logs, ShardResources resources) {
        this.shard = shard;
        cuts = new AwaitedCuts(log, shard::length, logs, resources::after, System::nanoTime);
        needsOneShard = Refusals.notWritten(Problem.needsOneShard(topic));
    }

    public ShardReplica shard() {
        return shard;
    }

    @Override
    public RaftGroup<?> group() {
        return shard.group();
    }

    @Override
    public CompletableFuture<Message.Reply> serve(Message.LogRequest request) {
        if (request instanceof Message.Fence) {
            return completedFuture(needsOneShard);
        }
        if (!(request instanceof Message.Append append)) {
            return shard.serve(request);
        }
        if (append.terms().nextOffset() != null || append.terms().epoch() != null) {
            return completedFuture(needsOneShard);
        }
        Problem obstacle = cuts.obstacle();
        // A shard that cannot take it either says so itself.
        if (obstacle != null && !shard.isSealed() && group().isLeader() && !shard.isRepeat(append)) {
            return completedFuture(Refusals.notWritten(obstacle));
        }
        return shard.serve(append).thenCompose(reply -> {
            if (reply instanceof Message.Appended appended) {
                return cuts.await(appended);
            }
            boolean reused = reply instanceof Message.Failed failed
                    && failed.problem().code() == ErrorCode.IDEMPOTENCY_KEY_REUSED;
            return completedFuture(reused ? KEY_REUSED : reply);
        });
    }

    @Override
    public void seal() {
        shard.seal();
    }

    /** On the leader, has the records ordered that no append waits for, such as those that an earlier leader left. */
    void keepUp() {
        if (group().isLeader() && !shard.isSealed()) {
            cuts.report();
        } else {
            cuts.standDown();
        }
    }
}
