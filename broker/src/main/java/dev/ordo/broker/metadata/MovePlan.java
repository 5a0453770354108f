package dev.ordo.broker.metadata;

import static java.util.Objects.requireNonNull;

import dev.ordo.broker.metadata.Draft.Tally;
import dev.ordo.protocol.LogId;
import dev.ordo.raft.ReplicaId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.IntPredicate;

/**
 * What is to be moved, worked out afresh from the metadata and from which brokers are up. Nothing of it is stored but the
 * moves under way, so whichever broker leads the metadata can go on.
 *
 * <p>A move is <em>required</em> by a decommission or a change of {@code replicas}, and goes to brokers that are up if it can.
 * Any other only <em>spreads</em> replicas or leaders, while a rebalance is asked for, and waits for its brokers.
 */
public final class MovePlan {
    private final Metadata cluster;
    private final Liveness liveness;
    private final Choices choices;

    public MovePlan(Metadata cluster, Liveness liveness) {
        this.cluster = cluster;
        this.liveness = liveness;
        choices = new Choices(cluster, liveness);
    }

    /** The entry that the metadata's leader should propose now, if any. */
    public Optional<Change> next() {
        for (Member member : cluster.members()) {
            if (Change.Retire.isDue(member, cluster)) {
                return Optional.of(new Change.Retire(member.id()));
            }
        }
        List<Relocation> relocations = startable();
        if (!relocations.isEmpty()) {
            return Optional.of(new Change.Relocate(relocations, cluster.nextReplicaNumber()));
        }
        return cluster.rebalancing().asked() && underWay().isEmpty() && pending() == 0
                ? Optional.of(new Change.EndRebalance(cluster.nextReplicaNumber()))
                : Optional.empty();
    }

    public List<PlacedGroup> underWay() {
        return cluster.groups().stream()
                .filter(group -> group.shard().move() != null)
                .toList();
    }

    /** How many groups have yet to start moving; once none has, how many have yet to get another leader. */
    public int pending() {
        List<Draft> drafts = drafts();
        List<Draft> free = new ArrayList<>();
        int stuck = 0;
        for (Draft draft : drafts) {
            Optional<List<Integer>> required = choices.required(draft);
            required.ifPresent(draft::place);
            if (!draft.isMoving() && required.isPresent()) {
                free.add(draft);
            } else if (!draft.isMoving()) {
                stuck++;
            }
        }
        if (cluster.rebalancing().asked()) {
            spreadFully(free);
            if (underWay().isEmpty() && free.stream().noneMatch(Draft::isChanged)) {
                LeaderSpread.spread(free, broker -> true);
            }
        }
        return stuck + (int) free.stream().filter(Draft::isChanged).count();
    }

    /** Whether no move can go on or start. */
    public boolean isStill() {
        return underWay().stream().noneMatch(this::isRunning) && next().isEmpty();
    }

    private List<Relocation> startable() {
        List<Draft> drafts = drafts();
        int maxMoves = cluster.rebalancing().maxMoves();
        // A move that is stuck copies nothing, and must not keep others from starting.
        int running = (int) underWay().stream().filter(this::isRunning).count();
        List<Draft> free = new ArrayList<>();
        for (Draft draft : drafts) {
            List<Integer> required = choices.required(draft).orElse(null);
            if (required == null) {
                continue;
            }
            boolean counted = draft.isMoving() && isRunning(draft.group);
            if (required.equals(draft.brokers())) {
                if (!draft.isMoving() && required.stream().allMatch(liveness::isUp)) {
                    free.add(draft);
                }
            } else if (counted || (running < maxMoves && canRun(draft, required))) {
                draft.place(required);
                running += counted ? 0 : 1;
            }
        }
        if (cluster.rebalancing().asked()) {
            IntPredicate mayGain = broker -> liveness.isUp(broker)
                    && requireNonNull(cluster.member(broker)).state() == Member.State.ACTIVE;
            for (Draft draft : free) {
                running += running < maxMoves && choices.spreadReplicas(draft, mayGain) ? 1 : 0;
            }
            // Leaders last, or they would be passed round with every move.
            if (running == 0) {
                LeaderSpread.spread(free, mayGain);
            }
        }
        return drafts.stream().filter(Draft::isChanged).map(Draft::relocation).toList();
    }

    boolean isRunning(PlacedGroup moving) {
        Shard shard = moving.shard();
        return liveness.hasMajorityOf(shard.wanted(), cluster)
                && shard.newcomers().stream().map(ReplicaId::broker).allMatch(liveness::canReceive);
    }

    private boolean canRun(Draft draft, List<Integer> brokers) {
        return (draft.isMoving() || liveness.hasMajorityOf(draft.group.shard().replicas(), cluster))
                && brokers.stream().filter(liveness::isUp).count() > brokers.size() / 2
                && brokers.stream().allMatch(broker -> liveness.canReceive(broker) || draft.isSettledOn(broker));
    }

    /** Of the groups that can move at all, which are none before the cluster has formed. The metadata and each coordinator are spread apart from any shards. */
    private List<Draft> drafts() {
        Tally all = new Tally();
        Map<UUID, Tally> byTopic = new HashMap<>();
        List<Draft> drafts = new ArrayList<>();
        for (PlacedGroup group : cluster.groups()) {
            Topic topic = group.topic();
            if (cluster.isLost(group.shard())) {
                continue;
            }
            if (topic == null) {
                drafts.add(new Draft(group, new Tally(), new Tally()));
            } else if (!topic.deleting()) {
                Tally inTopic = group.log().shard() == LogId.COORDINATOR
                        ? new Tally()
                        : byTopic.computeIfAbsent(topic.id(), id -> new Tally());
                drafts.add(new Draft(group, inTopic, all));
            }
        }
        return drafts;
    }

    private void spreadFully(List<Draft> drafts) {
        for (boolean improved = true; improved; ) {
            improved = false;
            for (Draft draft : drafts) {
                improved |= choices.spreadReplicas(draft, broker -> true);
            }
        }
    }
}
