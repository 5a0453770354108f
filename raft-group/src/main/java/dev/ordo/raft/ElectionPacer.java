package dev.ordo.raft;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.util.NamedThreadFactory;
import dev.ordo.raft.peer.PeerNetwork;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Turns what the peer network knows of brokers into quick elections.
 *
 * <p>Groups keep a long election timeout, so that idle ones cost little. A replica gets a short one only while it has no
 * leader, or its leader's broker is down. That merely makes it ask: a peer that still hears the leader refuses the
 * pre-vote, so one bad link unseats nobody, and a peer with a longer log refuses too, so the most complete survivor wins.
 *
 * <p>All state belongs to the pacer's one thread.
 */
final class ElectionPacer implements AutoCloseable {
    private static final int REVIEW_MILLIS = 25;
    private static final int HURRIED_MILLIS = 100;
    /** Elections queue for the processor and the journal, so each one under way gives the others a little longer. */
    private static final int MILLIS_PER_ELECTION = 1;
    /** How long the others of a group that just opened leave the first try to its preferred leader. */
    private static final int HEAD_START_MILLIS = 1_000;

    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, new NamedThreadFactory("ordo-raft-pacer-", true), new ThreadPoolExecutor.DiscardPolicy());
    private final PeerNetwork network;
    private final OpenGroups groups;
    /** Reviewed again and again, since JRaft reports a new leader only after the state machine has caught up. */
    private final Set<RaftGroup<?>> unsettled = new HashSet<>();

    private final Set<RaftGroup<?>> hurried = new HashSet<>();
    /** The term in which a group's leader was seen campaigning, and so no longer leading. */
    private final Map<RaftGroup<?>, Long> abandonedTerms = new HashMap<>();

    private boolean reviewScheduled;

    ElectionPacer(PeerNetwork network, OpenGroups groups) {
        this.network = network;
        this.groups = groups;
        network.watch(broker -> thread.execute(() -> groups.all().forEach(group -> review(group, 0))));
    }

    void opened(RaftGroup<?> group) {
        ReplicaId preferred = group.spec().founders().voters().get(0);
        thread.execute(() -> {
            if (!hurried.contains(group)) {
                setTimeout(group.node(), group.spec().pace().electionTimeoutMillis);
            }
            review(group, preferred.equals(group.spec().self()) ? 0 : HEAD_START_MILLIS);
        });
    }

    void leaderChanged(RaftGroup<?> group) {
        thread.execute(() -> review(group, 0));
    }

    /** A leader that stepped down or restarted is still on a broker that is up; only its campaign gives it away. */
    void sawCampaign(RaftGroup<?> group, String candidate, long forTerm) {
        ReplicaId leader = group.leader();
        if (leader != null && leader.peerId().toString().equals(candidate)) {
            thread.execute(() -> {
                abandonedTerms.put(group, forTerm - 1);
                review(group, 0);
            });
        }
    }

    @Override
    public void close() {
        thread.shutdown();
    }

    private void review(RaftGroup<?> group, int extraMillis) {
        if (groups.withNumber(group.spec().self().number()) != group) {
            unsettled.remove(group);
            hurried.remove(group);
            abandonedTerms.remove(group);
            return;
        }
        NodeImpl node = group.node();
        PeerId peer = node.getLeaderId();
        ReplicaId leader = peer == null ? null : ReplicaId.of(peer);
        abandonedTerms.computeIfPresent(group, (same, term) -> term < group.term() ? null : term);
        boolean self = group.spec().self().equals(leader);
        boolean led = self
                || (leader != null
                        && network.isUp(leader.broker(), leader.incarnation())
                        && !abandonedTerms.containsKey(group));
        group.sawLeader(led ? leader : null);

        // Each change restarts the election timer, so only a change of mind may make one.
        if (led && hurried.remove(group)) {
            setTimeout(node, group.spec().pace().electionTimeoutMillis);
        } else if (!led && hurried.add(group)) {
            setTimeout(node, HURRIED_MILLIS + MILLIS_PER_ELECTION * hurried.size() + extraMillis);
        }

        boolean handingOver = self && !node.isLeader(false);
        if (led && !handingOver) {
            unsettled.remove(group);
        } else {
            unsettled.add(group);
            scheduleReview();
        }
    }

    private void scheduleReview() {
        if (!reviewScheduled) {
            reviewScheduled = true;
            thread.schedule(
                    () -> {
                        reviewScheduled = false;
                        List.copyOf(unsettled).forEach(group -> review(group, 0));
                    },
                    REVIEW_MILLIS,
                    TimeUnit.MILLISECONDS);
        }
    }

    private void setTimeout(NodeImpl node, int millis) {
        node.getRaftOptions().setMaxElectionDelayMs(150 + MILLIS_PER_ELECTION * hurried.size());
        node.resetElectionTimeoutMs(millis);
    }
}
