package dev.ordo.broker.metadata;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import dev.ordo.raft.ReplicaId;
import dev.ordo.raft.Standing;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What would cost a quorum, or records. An operator's request is refused with {@code unsafe_operation} and the reason. */
public final class Safety {
    private Safety() {}

    /**
     * A broker is drained so that it can be stopped. Each group must keep its majority without it, and without those that are
     * drained already. A group of one or two replicas never could, and its owner chose that.
     *
     * @param isSound whether a replica is up, and in step with its leader
     */
    public static void checkDrain(Metadata cluster, int broker, Predicate<ReplicaId> isSound) {
        if (cluster.members().stream()
                .noneMatch(other -> other.id() != broker && other.state() == Member.State.ACTIVE)) {
            throw unsafe("no other broker could take the lead from broker %d; add one, or undrain one", broker);
        }
        Predicate<ReplicaId> counts = replica -> isSound.test(replica) && !isIn(Member.State.DRAINED, cluster, replica);
        for (PlacedGroup group : cluster.groups()) {
            // Until a move is reported done, the group may be voting in either lineup.
            checkMajorityWithout(broker, group, group.shard().replicas(), counts);
            checkMajorityWithout(broker, group, group.shard().wanted(), counts);
        }
    }

    private static void checkMajorityWithout(
            int broker, PlacedGroup group, List<ReplicaId> lineup, Predicate<ReplicaId> counts) {
        List<ReplicaId> others =
                lineup.stream().filter(replica -> replica.broker() != broker).toList();
        if (lineup.size() >= Metadata.FEWEST_FOR_A_FAULT
                && others.size() < lineup.size()
                && others.stream().filter(counts).count() <= lineup.size() / 2) {
            throw unsafe(
                    "%s would have no majority without broker %d, because %s down, drained or behind; mend that first",
                    group.title(),
                    broker,
                    subject(others.stream().filter(counts.negate()).toList()));
        }
    }

    /** The other brokers must be able to hold all that this one does, and its groups must have a majority to move with. */
    public static void checkDecommission(Metadata cluster, int broker, Liveness liveness) {
        int remaining = (int)
                cluster.hosts().stream().filter(host -> host.id() != broker).count();
        for (Topic topic : cluster.topics()) {
            if (topic.replicas() > remaining) {
                throw unsafe(
                        "topic '%s' has %d replicas, and without broker %d the cluster would have a size of %d; add a broker first,"
                                + " or lower its replicas",
                        topic.name(), topic.replicas(), broker, remaining);
            }
        }
        int voters = cluster.voters().wanted().size();
        if (remaining == 0 || (remaining - 1) / 2 < (voters - 1) / 2) {
            throw unsafe(
                    "the metadata has %d voters, and without broker %d the cluster would have a size of %d; add a broker first",
                    voters, broker, remaining);
        }
        if (!Placement.fits(cluster, 0, remaining)) {
            throw unsafe(
                    "without broker %d, the others would be over their limit of %d replicas; add a broker first",
                    broker, Placement.MAX_REPLICAS_PER_BROKER);
        }
        for (PlacedGroup group : cluster.groups()) {
            Shard shard = group.shard();
            if (Shard.brokersOf(shard.replicas()).contains(broker)
                    && !liveness.hasMajorityOf(shard.replicas(), cluster)) {
                throw cluster.isLost(shard)
                        ? unsafe(
                                "%s was lost with the disks of its brokers, and cannot move; delete its topic first",
                                group.title())
                        : unsafe(
                                "%s has no majority to move with, because %s down; start a broker that holds it",
                                group.title(),
                                subject(shard.replicas().stream()
                                        .filter(replica -> !liveness.isUp(replica.broker()) || !cluster.exists(replica))
                                        .toList()));
            }
        }
    }

    /**
     * Whether the replicas that a move has replaced can be deleted. One of them may have the only good copy of a range, so they
     * stay until the others need nothing of them. Decommissioning a broker that is down gives up what it holds.
     *
     * @param standings of the wanted replicas that answered
     */
    public static boolean canLetGo(
            Metadata cluster, Shard shard, IntPredicate isUp, Map<ReplicaId, Standing> standings) {
        boolean givenUp = shard.leavers().stream()
                .allMatch(leaver -> !cluster.exists(leaver)
                        || (!isUp.test(leaver.broker()) && isIn(Member.State.DECOMMISSIONING, cluster, leaver)));
        return givenUp
                || shard.wanted().stream().allMatch(replica -> {
                    Standing standing = standings.get(replica);
                    return standing == null ? shard.keeps(replica) : !standing.awaitsRepair();
                });
    }

    private static boolean isIn(Member.State state, Metadata cluster, ReplicaId replica) {
        Member member = cluster.member(replica.broker());
        return member != null && member.state() == state;
    }

    private static String subject(List<ReplicaId> replicas) {
        String ids = replicas.stream()
                .map(ReplicaId::broker)
                .sorted()
                .map(String::valueOf)
                .collect(Collectors.joining(", "));
        return replicas.size() == 1 ? "broker " + ids + " is" : "brokers " + ids + " are";
    }

    @SuppressWarnings("AnnotateFormatMethod") // Its annotations are not on the class path.
    private static ProblemException unsafe(String reason, Object... details) {
        return new ProblemException(ErrorCode.UNSAFE_OPERATION, reason.formatted(details));
    }
}
