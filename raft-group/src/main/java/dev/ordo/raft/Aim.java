package dev.ordo.raft;

import java.util.List;
import java.util.stream.Stream;

/**
 * Who a group's members should be, by the latest word of the metadata.
 *
 * @param arriving those of the lineup that a move is bringing in. The group is whole without them
 * @param leaving the replicas outside the lineup that the move has yet to delete. They may still supply records
 */
public record Aim(Lineup lineup, List<ReplicaId> arriving, List<ReplicaId> leaving) {
    /** With no move under way. */
    public static Aim at(Lineup lineup) {
        return new Aim(lineup, List.of(), List.of());
    }

    Stream<ReplicaId> holders() {
        return Stream.concat(lineup.members(), leaving.stream());
    }
}
