package dev.ordo.raft;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.core.Replicator;
import com.alipay.sofa.jraft.util.ThreadId;
import dev.ordo.raft.Conditions.Condition;
import dev.ordo.storage.journal.GroupLog;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A leader's view of the rest of its group, and the two things that it can do about them: change who they are, and give
 * one of them the lead.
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
    private final AtomicBoolean changing = new AtomicBoolean();
    /** A copy of JRaft's, which takes a lock to read. */
    private volatile Lineup lineup = Lineup.NOBODY;

    Followers(GroupSpec spec, NodeImpl node, NodeSettings settings, GroupLog entries, Conditions conditions) {
        this.spec = spec;
        this.node = node;
        this.settings = settings;
        this.entries = entries;
        this.conditions = conditions;
    }

    /** It may wait for an election's fsync. */
    Lineup refresh() {
        lineup = Lineup.of(node.getCurrentConf());
        return lineup;
    }

    boolean isMajorityUp() {
        return isMajority(Condition.DOWN, Condition.DOWN);
    }

    boolean hasMajorityWithRoom() {
        return isMajority(Condition.DOWN, Condition.LOW_ON_DISK);
    }

    /** The other voters of that lineup that do not vote yet, or are silent or behind. */
    List<ReplicaId> laggards(Lineup wanted) {
        return wanted.voters().stream()
                .filter(voter -> !voter.equals(spec.self()) && !isInStep(voter))
                .toList();
    }

    /**
     * Starts to make that the group's lineup, if it is a newer one and its newcomers are up. JRaft first fills them, by a
     * copy if need be, and only then swaps them in, in one joint change. A change that fails leaves the group as it was.
     */
    void changeTo(Lineup wanted) {
        Lineup current = refresh();
        boolean newcomersUp = wanted.members()
                .filter(member -> current.members().noneMatch(member::equals))
                .allMatch(conditions::isUp);
        // A leader whose metadata is behind must not undo a change that its predecessor made.
        if (wanted.isNewerThan(current) && newcomersUp && changing.compareAndSet(false, true)) {
            node.changePeers(wanted.configuration(), status -> {
                refresh();
                changing.set(false);
            });
        }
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
        List<ReplicaId> able = lineup.voters().stream()
                .filter(this::canLead)
                .sorted(Comparator.comparingInt(ReplicaId::broker))
                .toList();
        if (!able.isEmpty()) {
            // By the group's name, so that one broker's groups spread over the others.
            handOverTo(able.get(Math.floorMod(spec.name().hashCode(), able.size())));
        }
        return !able.isEmpty();
    }

    private boolean canLead(ReplicaId voter) {
        return !voter.equals(spec.self()) && conditions.of(voter) == Condition.WELL && isInStep(voter);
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

    private boolean isInStep(ReplicaId voter) {
        ThreadId replicator = settings.replicators.getReplicator(voter.peerId());
        long now = TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
        return replicator != null
                && lineup.voters().contains(voter)
                && conditions.isUp(voter)
                && now - Replicator.getLastRpcSendTimestamp(replicator) < ANSWER_MILLIS
                && Replicator.getNextIndex(replicator) > Math.max(0, entries.lastIndex() - IN_STEP_ENTRIES);
    }
}
