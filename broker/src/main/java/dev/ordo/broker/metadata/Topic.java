package dev.ordo.broker.metadata;

import dev.ordo.protocol.BatchSettings;
import dev.ordo.protocol.Ordering;
import dev.ordo.raft.ReplicaId;
import java.util.List;
import java.util.UUID;

/**
 * A topic and its placement.
 *
 * @param id never used again, unlike the name
 * @param shards each shard's replicas, of which the first should lead
 * @param deleting whether its shards are being sealed; its name is taken until they all are
 */
public record Topic(
        UUID id, String name, Ordering ordering, BatchSettings batch, List<List<ReplicaId>> shards, boolean deleting) {

    public int replicas() {
        return shards.get(0).size();
    }

    Topic markedDeleting() {
        return new Topic(id, name, ordering, batch, shards, true);
    }
}
