package dev.ordo.broker.metadata;

import dev.ordo.raft.Aim;
import dev.ordo.raft.Lineup;
import dev.ordo.raft.ReplicaId;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where one Raft group is. A broker holds at most one of its replicas, and keeps that for as long as it is among the
 * {@link #holders}.
 *
 * @param founders the replicas that it began with. They never change: one that is opened late must start from the same
 *     lineup as the others did
 * @param replicas its lineup since the last move ended, of which the first should lead
 * @param revision counts the changes, so that word of an earlier move never ends a later one
 */
public record Shard(
        List<ReplicaId> founders,
        List<ReplicaId> replicas,
        int revision,
        @Nullable Move move) {
    /**
     * A change of lineup that is under way. Only the group's own log says how far it has got, so nothing is deleted until the
     * group's leader reports that it is there.
     *
     * @param abandoned newcomers of earlier targets, which may have got their vote meanwhile
     */
    public record Move(List<ReplicaId> target, List<ReplicaId> abandoned) {}

    static Shard foundedOn(List<ReplicaId> replicas) {
        return new Shard(replicas, replicas, 0, null);
    }

    public static List<Integer> brokersOf(List<ReplicaId> replicas) {
        return replicas.stream().map(ReplicaId::broker).toList();
    }

    /** The lineup that its leader moves it to. */
    public List<ReplicaId> wanted() {
        return move == null ? replicas : move.target();
    }

    /** Every replica that exists. During a move, any of them may lead. */
    public List<ReplicaId> holders() {
        return move == null
                ? replicas
                : Stream.of(replicas, move.target(), move.abandoned())
                        .flatMap(List::stream)
                        .distinct()
                        .toList();
    }

    /** The replicas that the move under way is bringing in. */
    public List<ReplicaId> newcomers() {
        return wanted().stream().filter(replica -> !replicas.contains(replica)).toList();
    }

    /** The replicas that are deleted when it ends. */
    public List<ReplicaId> leavers() {
        return holders().stream().filter(replica -> !wanted().contains(replica)).toList();
    }

    public Aim aim() {
        return new Aim(Lineup.ofVoters(wanted()), newcomers(), leavers());
    }

    /** Whether the replica is a member both before and after the move, if there is one. */
    public boolean keeps(ReplicaId replica) {
        return replicas.contains(replica) && wanted().contains(replica);
    }

    /** Starts a move, or turns the one under way. Another order of the same replicas needs none. */
    Shard toward(List<ReplicaId> target) {
        if (move == null && Set.copyOf(target).equals(Set.copyOf(replicas))) {
            return new Shard(founders, target, revision + 1, null);
        }
        return moving(replicas, target);
    }

    Shard arrived() {
        return new Shard(founders, wanted(), revision + 1, null);
    }

    /**
     * After a broker has lost its disk.
     *
     * @param fewest below so many replicas, the survivors are no majority, and cannot swap a new one in
     */
    Shard replacing(int broker, Supplier<ReplicaId> newReplica, int fewest) {
        boolean refilled = replicas.size() >= fewest && brokersOf(replicas).contains(broker);
        if (!refilled && (move == null || !brokersOf(move.target()).contains(broker))) {
            return this;
        }
        ReplicaId reborn = newReplica.get();
        List<ReplicaId> settled = refilled ? swapped(replicas, reborn) : replicas;
        return move == null
                ? new Shard(founders, settled, revision + 1, null)
                : moving(settled, swapped(move.target(), reborn));
    }

    private Shard moving(List<ReplicaId> settled, List<ReplicaId> target) {
        List<ReplicaId> abandoned = holders().stream()
                .filter(replica -> !settled.contains(replica) && !target.contains(replica))
                .toList();
        return new Shard(founders, settled, revision + 1, new Move(target, abandoned));
    }

    private static List<ReplicaId> swapped(List<ReplicaId> lineup, ReplicaId reborn) {
        return lineup.stream()
                .map(replica -> replica.broker() == reborn.broker() ? reborn : replica)
                .toList();
    }
}
