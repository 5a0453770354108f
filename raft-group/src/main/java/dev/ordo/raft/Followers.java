package dev.ordo.raft;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.core.Replicator;
import com.alipay.sofa.jraft.util.ThreadId;
import dev.ordo.raft.Conditions.Condition;
import dev.ordo.storage.journal.GroupLog;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A leader's view of the rest of its group, to one of which it can give the lead.
 */
final class Followers {
    /** A follower this close behind is taken to be keeping up: a busy leader always has a few entries in flight. */
    static final int IN_STEP_ENTRIES = 32;
    /** Older than this, a follower's last answer says nothing about it. Heartbeats come more often at any pace. */
    private static final long ANSWER_MILLIS = 3_000;

    private static final int HAND_OVER_MILLIS = 1_000;

    private final GroupSpec spec;
    private final NodeImpl node;
    private final NodeSettings settings;
    private final GroupLog entries;
    private final Conditions conditions;
    /** A copy of JRaft's, which takes a lock to read and shows a change before it is committed. */
    private volatile Lineup lineup = Lineup.NOBODY;

    Followers(GroupSpec spec, NodeImpl node, NodeSettings settings, GroupLog entries, Conditions conditions) {
        this.spec = spec;
        this.node = node;
        this.settings = settings;
        this.entries = entries;
        this.conditions = conditions;
    }

    /** It may wait for an election's fsync. */
    void refresh() {
        lineup = Lineup.of(node.getCurrentConf());
    }

    Lineup lineup() {
        return lineup;
    }

    boolean isMajorityUp() {
        return isMajority(Condition.DOWN, Condition.DOWN);
    }

    boolean hasMajorityWithRoom() {
        return isMajority(Condition.DOWN, Condition.LOW_ON_DISK);
    }

    /** The other wanted voters that do not vote yet, or are silent or behind. A move's newcomers are expected to be. */
    List<ReplicaId> laggards(Aim aim) {
        Stream<ReplicaId> needed = Stream.concat(
                aim.lineup().voters().stream().filter(voter -> !aim.arriving().contains(voter)),
                lineup.voters().stream()
                        .filter(voter ->
                                aim.arriving().contains(voter) || aim.leaving().contains(voter)));
        return needed.filter(voter -> !lineup.voters().contains(voter) || !isInStep(voter))
                .toList();
    }

    boolean isMajorityInStep(List<ReplicaId> voters) {
        return voters.stream().filter(this::isInStep).count() > voters.size() / 2;
    }

    /** Gives the lead to that voter, if it is well and keeping up. */
    void handOverTo(ReplicaId voter) {
        if (canLead(voter)) {
            // Nothing is accepted until the voter takes over or an election timeout passes, so lend it a short one.
            node.resetElectionTimeoutMs(HAND_OVER_MILLIS);
            node.transferLeadershipTo(voter.peerId());
            node.resetElectionTimeoutMs(spec.pace().electionTimeoutMillis);
        }
    }

    /** Gives the lead to any voter that can take it, and says whether there is one. */
    boolean handOver() {
        return handOverAmong(lineup.voters());
    }

    boolean handOverAmong(List<ReplicaId> candidates) {
        List<ReplicaId> able = candidates.stream()
                .filter(this::canLead)
                .sorted(Comparator.comparingInt(ReplicaId::broker))
                .toList();
        if (!able.isEmpty()) {
            // By the group's name, so that one broker's groups spread over the others.
            handOverTo(able.get(Math.floorMod(spec.name().hashCode(), able.size())));
        }
        return !able.isEmpty();
    }

    /** Whether JRaft has stopped feeding a voter that is well. Only a new leader starts that afresh. */
    boolean isOneStarved(long leadingSinceNanos) {
        long now = System.nanoTime();
        return lineup.voters().stream().anyMatch(voter -> {
            FollowerFeed feed = settings.feeds.get(voter.peerId().getEndpoint());
            return feed != null && feed.isBroken(leadingSinceNanos, now) && conditions.of(voter) == Condition.WELL;
        });
    }

    private boolean canLead(ReplicaId voter) {
        Condition theirs = conditions.of(voter);
        Condition own = conditions.own();
        // A drained broker leads better than one that is about to stop, or cannot write.
        boolean better = theirs == Condition.WELL
                || (theirs == Condition.DRAINED && own != Condition.WELL && own != Condition.DRAINED);
        return !voter.equals(spec.self()) && better && lineup.voters().contains(voter) && isInStep(voter);
    }

    private boolean isMajority(Condition unless, Condition orUnless) {
        List<ReplicaId> voters = lineup.voters();
        int count = 0;
        for (ReplicaId voter : voters) {
            Condition condition = conditions.of(voter);
            count += condition == unless || condition == orUnless ? 0 : 1;
        }
        return count > voters.size() / 2;
    }

    /** For a voter or a learner. */
    boolean isInStep(ReplicaId member) {
        return holds(member, Math.max(1, entries.lastIndex() - IN_STEP_ENTRIES));
    }

    /** Whether a member is answering, and has acknowledged the log up to that index. */
    boolean holds(ReplicaId member, long index) {
        if (member.equals(spec.self())) {
            return true;
        }
        ThreadId replicator = settings.replicators.getReplicator(member.peerId());
        long now = TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
        return replicator != null
                && conditions.isUp(member)
                && now - Replicator.getLastRpcSendTimestamp(replicator) < ANSWER_MILLIS
                && Replicator.getNextIndex(replicator) > index;
    }
}
