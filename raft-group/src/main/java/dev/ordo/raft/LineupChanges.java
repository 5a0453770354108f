package dev.ordo.raft;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * How a leader brings its group to another lineup. Newcomers are filled as learners, which holds up neither a hand-over nor
 * a change of mind. Once they keep up, one joint change gives them their votes and takes those of the replicas that leave.
 * All that matters is in the group's log, so any leader can go on from any point.
 */
final class LineupChanges {
    private static final CompletableFuture<Boolean> NOT_YET = completedFuture(false);

    private final RaftGroup<?> group;
    private final GuardedNode node;
    private final Followers followers;
    private final AtomicBoolean stepping = new AtomicBoolean();
    /** Where the log ended at the last step. */
    private volatile long lastSeenIndex = Long.MAX_VALUE;

    LineupChanges(RaftGroup<?> group, GuardedNode node, Followers followers) {
        this.group = group;
        this.node = node;
        this.followers = followers;
    }

    /**
     * A leader acts only on a lineup that was confirmed after its election, and reports one only if it still led after
     * confirming it. So once a lineup is reported, no leader, present or future, can go back to an earlier one.
     */
    CompletableFuture<Boolean> approach(Aim aim, Supplier<CompletableFuture<Boolean>> isLatest) {
        long term = group.term();
        if (!group.isLeader() || !stepping.compareAndSet(false, true)) {
            return NOT_YET;
        }
        return isLatest.get()
                .thenComposeAsync(latest -> latest ? step(aim, term) : NOT_YET, Workers.POOL)
                .exceptionally(leadLost -> false)
                .whenComplete((arrived, never) -> stepping.set(false));
    }

    private CompletableFuture<Boolean> step(Aim aim, long term) {
        Lineup wanted = aim.lineup();
        long recentIndex = lastSeenIndex;
        lastSeenIndex = group.entries().lastIndex();
        Lineup current = followers.lineup();
        List<ReplicaId> incoming = except(wanted.voters().stream(), current.voters());
        List<ReplicaId> learners = except(wanted.learners().stream(), current.voters());
        if (current.hasVotersOf(wanted)) {
            return arrive(wanted, term);
        }
        if (!wanted.voters().contains(group.spec().self()) && followers.handOverAmong(wanted.voters())) {
            return NOT_YET;
        }
        Lineup filling = new Lineup(
                current.voters(),
                Stream.concat(learners.stream(), incoming.stream()).toList());
        if (!current.isLike(filling)) {
            return makeCopyable(aim)
                    .thenComposeAsync(done -> change(filling, term), Workers.POOL)
                    .thenApply(done -> false);
        }
        // A few entries behind is not enough: in a short log of large entries, those can be all the records.
        boolean filled = incoming.stream()
                .allMatch(learner -> followers.isInStep(learner) && followers.holds(learner, recentIndex));
        if (!filled || !followers.isMajorityInStep(wanted.voters())) {
            return NOT_YET;
        }
        // JRaft cannot promote or demote: it would go on ignoring a former learner's answers, and stop feeding a former
        // voter. So each is no member for a moment.
        return change(new Lineup(current.voters(), learners), term)
                .thenCompose(done -> change(new Lineup(wanted.voters(), learners), term))
                .thenCompose(done -> arrive(wanted, term));
    }

    /** JRaft accepts a change to the lineup that it has only once that is committed, whichever leader proposed it. */
    private CompletableFuture<Boolean> arrive(Lineup wanted, long term) {
        return change(wanted, term).thenCompose(done -> group.readBarrier()).thenApply(passed -> group.term() == term);
    }

    /**
     * Frees the journal's first entries, so that a move's newcomer is offered a fresh checkpoint. Its records then come by a copy,
     * which is throttled and written once, and not as entries, which are neither.
     */
    private CompletableFuture<Void> makeCopyable(Aim aim) {
        if (aim.arriving().isEmpty() || group.log().nextOffset() == 0) {
            return completedFuture(null);
        }
        return group.checkpoint()
                .thenCompose(done -> group.entries().firstIndex() > 1 ? completedFuture(null) : group.checkpoint())
                .completeOnTimeout(null, 1, TimeUnit.MINUTES);
    }

    private CompletableFuture<Void> change(Lineup lineup, long term) {
        return node.changeTo(lineup, term).thenRun(followers::refresh);
    }

    private static List<ReplicaId> except(Stream<ReplicaId> replicas, List<ReplicaId> others) {
        return replicas.filter(replica -> !others.contains(replica)).toList();
    }
}
