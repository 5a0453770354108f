package dev.ordo.broker.shard;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.core.Replica;
import dev.ordo.broker.metadata.LiveSettings;
import dev.ordo.protocol.BatchSettings;
import dev.ordo.protocol.IdempotencyKey;
import dev.ordo.protocol.Message;
import dev.ordo.raft.GroupSpec;
import dev.ordo.raft.RaftGroup;
import dev.ordo.raft.RaftHost;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** One shard on one broker. While it leads, it serves the shard's requests. */
public final class ShardReplica implements Replica {
    /** Enough for the moment until {@link #keepUp} gives the real limit. */
    private static final int FIRST_KEY_LIMIT = 1_024;

    private final RaftGroup<List<Message.Reply>> group;
    private final RaftHost host;
    private final ShardState state;
    private final Batcher batcher;
    private final BatchChecks checks;
    private final ShardReads reads;
    private volatile int keyLimit = FIRST_KEY_LIMIT;

    /** Opens the replica, which waits for the disk. The title names the topic and shard to a client. */
    public ShardReplica(String title, RaftHost host, GroupSpec spec, BatchSettings batching, ShardResources resources) {
        this.host = host;
        WaitingReaders waiting = new WaitingReaders(resources);
        AtomicReference<ShardState> made = new AtomicReference<>();
        group = host.open(spec, log -> made.updateAndGet(none -> new ShardState(log, waiting::wakeAll)));
        state = requireNonNull(made.get());
        group.whenLeadIsLost(waiting::wakeAll);
        reads = new ShardReads(title, group, state, waiting, resources);
        batcher = new Batcher(new Leader(group), batching, resources);
        checks = new BatchChecks(resources);
    }

    @Override
    public RaftGroup<?> group() {
        return group;
    }

    @Override
    public CompletableFuture<Message.Reply> serve(Message.LogRequest request) {
        if (state.isSealed()) {
            return completedFuture(Refusals.DELETED);
        }
        if (!group.isLeader()) {
            return completedFuture(Refusals.NO_LEADER);
        }
        if (request instanceof Message.Append append) {
            return checks.check(append.batch(), () -> append(append));
        }
        if (request instanceof Message.Fetch fetch) {
            return reads.fetch(fetch);
        }
        if (request instanceof Message.Locate locate) {
            return reads.locate(locate.timestamp());
        }
        if (request instanceof Message.Fence fence) {
            return batcher.submit(
                    new Command.Fence(fence.producerId(), fence.sequence(), fence.lift(), fence.ifEpoch()));
        }
        if (request instanceof Message.Trim trim) {
            return trim(trim.before());
        }
        return request instanceof Message.Tail ? reads.tail() : batcher.submit(new Command.Register());
    }

    @Override
    public void seal() {
        if (!state.isSealed() && group.isLeader()) {
            batcher.submit(new Command.Seal());
        }
    }

    /** A repeat adds no record, and its sender must be able to learn that the first try was written, even with no room. */
    public boolean isRepeat(Message.Append append) {
        IdempotencyKey key = append.terms().key();
        return key != null && state.keys().find(key) != null;
    }

    public boolean isSealed() {
        return state.isSealed();
    }

    /** What this replica has applied, all of which is committed. */
    public Length length() {
        return state.length();
    }

    /** How many idempotency keys it remembers. */
    public int keyCount() {
        return state.keys().size();
    }

    /**
     * Takes up the topic's settings and how many keys the shard may hold. On the leader, it lets the keys age.
     *
     * @param stillInForce asked after the keys' age was measured, since this broker may have missed a longer window
     */
    public void keepUp(LiveSettings settings, int newKeyLimit, Supplier<CompletableFuture<Boolean>> stillInForce) {
        batcher.configure(settings.batch());
        keyLimit = newKeyLimit;
        Command.AgeKeys round =
                state.keys().dueRound(settings.revision(), settings.idempotencyWindow(), System.nanoTime());
        if (round != null && !state.isSealed() && group.isLeader()) {
            stillInForce.get().thenAccept(confirmed -> {
                if (confirmed) {
                    batcher.submit(round);
                }
            });
        }
    }

    /** Only appends are refused for want of room: whatever else is proposed is small, or frees some. */
    private CompletableFuture<Message.Reply> append(Message.Append append) {
        IdempotencyKey key = append.terms().key();
        if (host.isJournalBehind()) {
            return completedFuture(Refusals.OVERLOADED);
        }
        if (!group.hasRoom() && !isRepeat(append)) {
            return completedFuture(Refusals.DISK_FULL);
        }
        return batcher.submit(new Command.Append(append.batch(), append.terms(), key == null ? 0 : keyLimit));
    }

    private CompletableFuture<Message.Reply> trim(long before) {
        return before < 0 ? completedFuture(Refusals.negativeTrim(before)) : batcher.submit(new Command.Trim(before));
    }

    private record Leader(RaftGroup<List<Message.Reply>> group) implements Batcher.Proposer {
        @Override
        public boolean isLeader() {
            return group.isLeader();
        }

        @Override
        public CompletableFuture<List<Message.Reply>> propose(ByteBuffer entry) {
            return group.propose(entry);
        }
    }
}
