package dev.ordo.broker.metadata;

import dev.ordo.raft.ReplicaId;
import java.util.List;
import java.util.Set;

/**
 * Which brokers answer, as one broker sees it.
 *
 * @param gone those that have been down for longer than a restart takes
 * @param full those that are too low on disk space to take records
 */
public record Liveness(Set<Integer> up, Set<Integer> gone, Set<Integer> full) {
    public boolean isUp(int broker) {
        return up.contains(broker);
    }

    boolean canReceive(int broker) {
        return isUp(broker) && !full.contains(broker);
    }

    boolean hasMajorityOf(List<ReplicaId> lineup, Metadata cluster) {
        return lineup.stream()
                        .filter(replica -> isUp(replica.broker()) && cluster.exists(replica))
                        .count()
                > lineup.size() / 2;
    }
}
