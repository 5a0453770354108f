package dev.ordo.broker.metadata;

import dev.ordo.protocol.BatchSettings;
import dev.ordo.protocol.Ordering;
import java.util.List;
import java.util.UUID;

/**
 * A topic and its placement.
 *
 * @param id never used again, unlike the name
 * @param deleting whether its shards are being sealed; its name is taken until they all are
 */
public record Topic(
        UUID id, String name, Ordering ordering, BatchSettings batch, List<Shard> shards, boolean deleting) {

    public int replicas() {
        return shards.get(0).replicas().size();
    }

    Topic withShards(List<Shard> moved) {
        return new Topic(id, name, ordering, batch, moved, deleting);
    }

    Topic markedDeleting() {
        return new Topic(id, name, ordering, batch, shards, true);
    }
}
