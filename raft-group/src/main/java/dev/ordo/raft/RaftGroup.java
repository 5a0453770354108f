package dev.ordo.raft;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.Task;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import dev.ordo.raft.Conditions.Condition;
import dev.ordo.storage.journal.GroupLog;
import dev.ordo.storage.log.OffsetRange;
import dev.ordo.storage.log.ShardLog;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This broker's replica of one Raft group. Any thread may use it, and no method waits for the disk unless it says so.
 *
 * @param <R> what a proposer learns of its entry
 */
public final class RaftGroup<R> {
    private static final Logger LOG = LoggerFactory.getLogger(RaftGroup.class);

    private final GroupSpec spec;
    private final GuardedNode node;
    private final JournalVotes votes;
    private final GroupLog entries;
    private final ShardLog log;
    private final Checkpoints checkpoints;
    private final Conditions conditions;
    private final Followers followers;
    private final LineupChanges changes;
    private final ReadBarrier barrier;
    private final InOrder inOrder = new InOrder();
    private final CommitNews commitNews = new CommitNews();
    private final Queue<CompletableFuture<R>> proposals = new ConcurrentLinkedQueue<>();
    private volatile Aim aim;
    private volatile List<OffsetRange> lostRanges = List.of();
    private volatile Runnable leadLost = () -> {};
    private volatile boolean leading;
    private volatile long leadingSinceNanos;
    private volatile boolean everLed;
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
        aim = Aim.at(spec.founders());
        node = new GuardedNode(spec, checkpoints, votes::getTerm);
        settings.isChangingVoters = node::isChangingVoters;
        followers = new Followers(spec, node, settings, entries, conditions);
        changes = new LineupChanges(this, node, followers);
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
     * {@link NoLeaderException} within about two seconds if a majority does not confirm that, or if this replica is
     * neither a voter nor a learner. It also fails in the moment in which the voters change.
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

    /** Who the members should be, with no move under way. */
    public void aimFor(Lineup lineup) {
        aimFor(Aim.at(lineup));
    }

    /** It changes nothing by itself: see {@link #approach}. */
    public void aimFor(Aim latest) {
        aim = latest;
        checkpoints.arriving(latest.arriving().contains(spec.self()));
    }

    public Lineup wanted() {
        return aim.lineup();
    }

    /** Whether a move is bringing this replica in or taking it away. It may then be no member, and know of no leader. */
    public boolean isInTransit() {
        Aim latest = aim;
        return latest.arriving().contains(spec.self()) || latest.leaving().contains(spec.self());
    }

    /** Whether {@link #leader} is worth asking. A replica that has just opened hears of it only with the next heartbeat. */
    public boolean isInformed() {
        return (everLed && !isInTransit()) || isLeader();
    }

    /** Whether the lineup that this replica has heard of gives it a vote. It may wait for an election's fsync. */
    public boolean hasVote() {
        return node.getCurrentConf().contains(spec.self().peerId());
    }

    /** The other replicas, by the latest word of the metadata. */
    public List<ReplicaId> peers() {
        return aim.holders().filter(member -> !member.equals(spec.self())).toList();
    }

    /** On a leader, the replicas that should vote by now but do not, or are silent or behind. */
    public List<ReplicaId> laggards() {
        return followers.laggards(aim);
    }

    /** On a leader, whether the group has that lineup. */
    public boolean has(Lineup lineup) {
        return followers.lineup().isLike(lineup);
    }

    /**
     * On a leader, takes one step toward an aim's lineup. Repeat it until it gives true: the lineup is then committed, and no leader
     * will return to an earlier one. It never fails.
     *
     * @param isLatest says whether no later lineup had been decided when it was called
     */
    public CompletableFuture<Boolean> approach(Aim wanted, Supplier<CompletableFuture<Boolean>> isLatest) {
        return changes.approach(wanted, isLatest);
    }

    /** Leaves the lead to another if this broker is drained or not well, or a follower is starved. Safe to repeat. It may wait for an election's fsync. */
    public void steer() {
        if (!isLeader()) {
            return;
        }
        if (conditions.own() != Condition.WELL) {
            followers.handOver();
        } else if (followers.isOneStarved(leadingSinceNanos) && followers.handOver()) {
            LOG.info("Handing over the lead of {}, since a follower has stopped getting its entries", spec.name());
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

    /** A leader's request, as this follower's node should get it. */
    AppendEntriesRequest rationed(AppendEntriesRequest request) {
        return spec.pace() == GroupSpec.Pace.CALM ? commitNews.rationed(request) : request;
    }

    void sawLeader(@Nullable ReplicaId replica) {
        leader = replica;
        if (replica != null) {
            everLed = true;
        }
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

    void established(long term) {
        followers.refresh();
        // Otherwise it is finishing its own removal, and JRaft would count it as a voter.
        if (followers.lineup().voters().contains(spec.self())) {
            node.establishedIn(term);
        }
    }

    void leadershipChanged(boolean leads) {
        // Followers and readers are fed from the leader alone, so only there is memory for recent bytes well spent.
        entries.keepRecent(leads);
        log.keepRecent(leads);
        leadingSinceNanos = System.nanoTime();
        leading = leads;
        if (!leads) {
            leadLost.run();
        }
    }
}
