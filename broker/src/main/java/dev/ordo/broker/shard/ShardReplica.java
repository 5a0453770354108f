package dev.ordo.broker.shard;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.protocol.BatchSettings;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RecordBatch;
import dev.ordo.raft.GroupSpec;
import dev.ordo.raft.RaftGroup;
import dev.ordo.raft.RaftHost;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/** One shard on one broker. While it leads, it serves the shard's requests. */
public final class ShardReplica {
    private final RaftGroup<List<Message.Reply>> group;
    private final RaftHost host;
    private final ShardState state;
    private final Batcher batcher;
    private final ShardReads reads;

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
    }

    public RaftGroup<?> group() {
        return group;
    }

    /** Never blocks, and never fails the future. */
    public CompletableFuture<Message.Reply> serve(Message.LogRequest request) {
        if (state.isSealed()) {
            return completedFuture(Refusals.DELETED);
        }
        if (!group.isLeader()) {
            return completedFuture(Refusals.NO_LEADER);
        }
        if (request instanceof Message.Append append) {
            return append(append.batch());
        }
        if (request instanceof Message.Fetch fetch) {
            return reads.fetch(fetch);
        }
        if (request instanceof Message.Locate locate) {
            return reads.locate(locate.timestamp());
        }
        return request instanceof Message.Tail ? reads.tail() : batcher.submit(new Command.Register());
    }

    /** Ends the shard for good, if this replica leads it. Safe to repeat. */
    public void seal() {
        if (!state.isSealed() && group.isLeader()) {
            batcher.submit(new Command.Seal());
        }
    }

    private CompletableFuture<Message.Reply> append(ByteBuffer batch) {
        try {
            // The only check that a batch ever gets: once in the log, it would stop every reader at that offset.
            RecordBatch.validate(batch);
        } catch (ProblemException e) {
            return completedFuture(Refusals.notWritten(e.problem()));
        }
        if (host.isJournalBehind()) {
            return completedFuture(Refusals.OVERLOADED);
        }
        return group.hasRoom() ? batcher.submit(new Command.Append(batch)) : completedFuture(Refusals.DISK_FULL);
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
