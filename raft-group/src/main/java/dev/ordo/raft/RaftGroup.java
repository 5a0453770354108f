package dev.ordo.raft;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.Task;
import dev.ordo.raft.Conditions.Condition;
import dev.ordo.storage.journal.GroupLog;
import dev.ordo.storage.log.OffsetRange;
import dev.ordo.storage.log.ShardLog;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * This broker's replica of one Raft group. Any thread may use it, and no method waits for the disk unless it says so.
 *
 * @param <R> what a proposer learns of its entry
 */
public final class RaftGroup<R> {
    private final GroupSpec spec;
    private final NodeImpl node;
    private final JournalVotes votes;
    private final GroupLog entries;
    private final ShardLog log;
    private final Checkpoints checkpoints;
    private final Conditions conditions;
    private final Followers followers;
    private final ReadBarrier barrier;
    private final InOrder inOrder = new InOrder();
    private final Queue<CompletableFuture<R>> proposals = new ConcurrentLinkedQueue<>();
    private volatile Lineup wanted;
    private volatile List<OffsetRange> lostRanges = List.of();
    private volatile Runnable leadLost = () -> {};
    private volatile boolean leading;
    private volatile @Nullable ReplicaId leader;

    RaftGroup(
            GroupSpec spec,
            NodeSettings settings,
            JournalVotes votes,
            GroupLog entries,
            ShardLog log,
            Checkpoints checkpoints,
            Conditions conditions) {
        this.spec = spec;
        this.votes = votes;
        this.entries = entries;
        this.log = log;
        this.checkpoints = checkpoints;
        this.conditions = conditions;
        wanted = spec.founders();
        node = new CheckpointedNode(spec, checkpoints);
        followers = new Followers(spec, node, settings, entries, conditions);
        barrier = new ReadBarrier(node);
    }

    public GroupSpec spec() {
        return spec;
    }

    /** The committed records, as far as this replica has applied them. */
    public ShardLog log() {
        return log;
    }

    /** The damaged ranges of the log of which no other member has a good copy either. Any other damage is being repaired. */
    public List<OffsetRange> lostRanges() {
        return lostRanges.stream()
                .flatMap(range -> range.from(log.startOffset()).stream())
                .toList();
    }

    /**
     * Completes, on the apply thread, once the entry is on a majority's disks and applied here. After a
     * {@link NoLeaderException} the entry may still commit, even if later ones have been proposed. Keep no more than a
     * few dozen outstanding.
     */
    public CompletableFuture<R> propose(ByteBuffer entry) {
        Applier.Proposal<R> proposal = new Applier.Proposal<>();
        proposals.removeIf(CompletableFuture::isDone);
        proposals.add(proposal);
        try {
            node.apply(new Task(entry, proposal));
        } catch (IllegalStateException shuttingDown) {
            proposal.completeExceptionally(new NoLeaderException("The replica is closing"));
        }
        // The majority may have gone since the caller looked, and that is told only once.
        if (isCutOff()) {
            proposal.completeExceptionally(cutOff());
        }
        return proposal;
    }

    /**
     * Completes once this replica, leader or not, has applied everything that was committed before the call. Fails with a
     * {@link NoLeaderException} within about two seconds if a majority does not confirm that, or if this replica is not
     * yet a member.
     */
    public CompletableFuture<Void> readBarrier() {
        return barrier.pass();
    }

    /** Whether proposals stand a chance here: this replica leads, and can reach a majority. */
    public boolean isLeader() {
        return leading && node.isLeader(false) && followers.isMajorityUp();
    }

    /** The listener runs whenever {@link #isLeader} may have turned false. It must not block. */
    public void whenLeadIsLost(Runnable listener) {
        leadLost = listener;
    }

    /** On a leader, whether it and a majority have the disk space for more records. */
    public boolean hasRoom() {
        return conditions.own() != Condition.LOW_ON_DISK && followers.hasMajorityWithRoom();
    }

    /** The leader as far as this replica knows, if that one's broker is up. */
    public @Nullable ReplicaId leader() {
        return leader;
    }

    /** Who the members should be. Whichever replica leads moves the group there in {@link #steer}. */
    public void aimFor(Lineup lineup) {
        wanted = lineup;
    }

    public Lineup wanted() {
        return wanted;
    }

    /** The other members, by the latest word of the metadata. */
    public List<ReplicaId> peers() {
        return wanted.members().filter(member -> !member.equals(spec.self())).toList();
    }

    /** On a leader, the wanted voters that do not vote yet, or are silent or behind. */
    public List<ReplicaId> laggards() {
        return followers.laggards(wanted);
    }

    /**
     * On a leader, takes one step toward the wanted lineup, and leaves the lead to another if this broker is not well.
     * Safe to repeat. It may wait for an election's fsync.
     */
    public void steer() {
        if (isLeader()) {
            followers.changeTo(wanted);
            if (conditions.own() != Condition.WELL) {
                followers.handOver();
            }
        }
    }

    /** Makes that voter the leader, if this replica leads and that one is keeping up. It may wait as {@link #steer}. */
    public void handOverTo(ReplicaId voter) {
        if (isLeader()) {
            followers.handOverTo(voter);
        }
    }

    /** Whether the lead is on its way to another replica, or could be and now is. */
    boolean leave() {
        return isLeader() ? followers.handOver() : spec.self().equals(leader) && followers.isMajorityUp();
    }

    /** Whether a follower that is short of space can be left behind without stopping the group. */
    boolean canSpareFullFollowers() {
        // A group with no records takes next to no space, and the cluster cannot do without its metadata.
        return log.nextOffset() > 0 && followers.hasMajorityWithRoom();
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

    Checkpoints checkpoints() {
        return checkpoints;
    }

    void lost(List<OffsetRange> ranges) {
        lostRanges = ranges;
    }

    NodeImpl node() {
        return node;
    }

    GroupLog entries() {
        return entries;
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
        if (isCutOff()) {
            proposals.forEach(proposal -> proposal.completeExceptionally(cutOff()));
            leadLost.run();
        }
    }

    /** JRaft steps down only after its long timeout. Clients must hear now, to go to the new leader. */
    private boolean isCutOff() {
        return leading && !followers.isMajorityUp();
    }

    private static NoLeaderException cutOff() {
        return new NoLeaderException("The leader cannot reach a majority");
    }

    void leadershipChanged(boolean leads) {
        // Followers and readers are fed from the leader alone, so only there is memory for recent bytes well spent.
        entries.keepRecent(leads);
        log.keepRecent(leads);
        followers.refresh();
        leading = leads;
        if (!leads) {
            leadLost.run();
        }
    }
}
