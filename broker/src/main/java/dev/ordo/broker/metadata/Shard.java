package dev.ordo.broker.metadata;

import dev.ordo.raft.ReplicaId;
import java.util.List;
import java.util.function.Supplier;

/**
 * Where one shard is.
 *
 * @param founders the replicas that it began with. They never change: one that is opened late must start from the same
 *     lineup as the others did
 * @param replicas those that it should have now, of which the first should lead. Its leader moves it there
 */
public record Shard(List<ReplicaId> founders, List<ReplicaId> replicas) {
    static Shard foundedOn(List<ReplicaId> replicas) {
        return new Shard(replicas, replicas);
    }

    Shard replacing(int broker, Supplier<ReplicaId> newReplica) {
        return new Shard(
                founders,
                replicas.stream()
                        .map(replica -> replica.broker() == broker ? newReplica.get() : replica)
                        .toList());
    }
}
