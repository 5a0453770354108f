package dev.ordo.raft;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.core.Replicator;
import com.alipay.sofa.jraft.entity.Task;
import com.alipay.sofa.jraft.util.ThreadId;
import dev.ordo.storage.journal.GroupLog;
import dev.ordo.storage.log.ShardLog;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * This broker's replica of one Raft group. Any thread may use it, and no method waits for the disk unless it says so.
 *
 * @param <R> what a proposer learns of its entry
 */
public final class RaftGroup<R> {
    /** A follower this close behind is taken to be keeping up: a busy leader always has a few entries in flight. */
    private static final int IN_STEP_ENTRIES = 32;
    /** Older than this, a follower's last answer says nothing about it. Heartbeats come more often at any pace. */
    private static final long ANSWER_MILLIS = 3_000;

    private static final int HAND_OVER_MILLIS = 2_000;

    private final GroupSpec spec;
    private final NodeImpl node;
    private final NodeSettings settings;
    private final JournalVotes votes;
    private final GroupLog entries;
    private final ShardLog log;
    private final ReadBarrier barrier;
    private final InOrder inOrder = new InOrder();
    private volatile boolean leading;
    private volatile @Nullable ReplicaId leader;

    RaftGroup(GroupSpec spec, NodeSettings settings, JournalVotes votes, GroupLog entries, ShardLog log) {
        this.spec = spec;
        this.settings = settings;
        this.votes = votes;
        this.entries = entries;
        this.log = log;
        node = new NodeImpl(spec.name(), spec.self().peerId());
        barrier = new ReadBarrier(node);
    }

    public GroupSpec spec() {
        return spec;
    }

    /** The committed records, as far as this replica has applied them. */
    public ShardLog log() {
        return log;
    }

    /**
     * Completes, on the apply thread, once the entry is on a majority's disks and applied here. After a
     * {@link NoLeaderException} the entry may still commit, even if later ones have been proposed. Keep no more than a
     * few dozen outstanding.
     */
    public CompletableFuture<R> propose(ByteBuffer entry) {
        Applier.Proposal<R> proposal = new Applier.Proposal<>();
        try {
            node.apply(new Task(entry, proposal));
        } catch (IllegalStateException shuttingDown) {
            proposal.completeExceptionally(new NoLeaderException("The replica is closing"));
        }
        return proposal;
    }

    /**
     * Completes once this replica, leader or not, has applied everything that was committed before the call. Fails with a
     * {@link NoLeaderException} within about two seconds if a majority does not confirm that.
     */
    public CompletableFuture<Void> readBarrier() {
        return barrier.pass();
    }

    /** Whether proposals stand a chance here: this replica leads, and can reach a majority. */
    public boolean isLeader() {
        if (!leading || !node.isLeader(false)) {
            return false;
        }
        int reachable = 1;
        for (ReplicaId voter : spec.voters()) {
            reachable += settings.network.isUp(voter.broker()) ? 1 : 0;
        }
        return reachable > spec.voters().size() / 2;
    }

    /** The leader as far as this replica knows, if that one's broker is up. */
    public @Nullable ReplicaId leader() {
        return leader;
    }

    /** On a leader, the other voters that are silent or behind. It may wait for an election's fsync. */
    public List<ReplicaId> laggards() {
        return spec.voters().stream()
                .filter(voter -> !voter.equals(spec.self()) && !isInStep(voter))
                .toList();
    }

    /** Makes that voter the leader, if this replica leads and that one is keeping up. It may wait as {@link #laggards}. */
    public void handOverTo(ReplicaId voter) {
        if (isLeader() && isInStep(voter)) {
            // Nothing is accepted until the voter takes over or an election timeout passes, so lend it a short one.
            node.resetElectionTimeoutMs(HAND_OVER_MILLIS);
            node.transferLeadershipTo(voter.peerId());
            node.resetElectionTimeoutMs(spec.pace().electionTimeoutMillis);
        }
    }

    /**
     * Stores a checkpoint, and frees the journal's entries up to the one before. Those in between stay for followers that
     * are a little behind; a second call with nothing applied since frees them too. Completes normally even if the
     * replica was too busy to do it.
     */
    CompletableFuture<Void> checkpoint() {
        CompletableFuture<Void> done = new CompletableFuture<>();
        node.snapshot(status -> done.complete(null));
        return done;
    }

    NodeImpl node() {
        return node;
    }

    long term() {
        return votes.getTerm();
    }

    /** For the peers' requests that may block. */
    InOrder inOrder() {
        return inOrder;
    }

    void sawLeader(@Nullable ReplicaId replica) {
        leader = replica;
    }

    void leadershipChanged(boolean leads) {
        // Followers and readers are fed from the leader alone, so only there is memory for recent bytes well spent.
        entries.keepRecent(leads);
        log.keepRecent(leads);
        leading = leads;
    }

    private boolean isInStep(ReplicaId voter) {
        ThreadId replicator = settings.replicators.getReplicator(voter.peerId());
        long now = TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
        return replicator != null
                && settings.network.isUp(voter.broker())
                && now - Replicator.getLastRpcSendTimestamp(replicator) < ANSWER_MILLIS
                && Replicator.getNextIndex(replicator) > Math.max(0, entries.lastIndex() - IN_STEP_ENTRIES);
    }
}
