package dev.ordo.broker.metadata;

import dev.ordo.raft.ReplicaId;
import java.util.UUID;

/**
 * A broker of the cluster.
 *
 * @param replica its replica of the metadata, which names the broker and its incarnation
 * @param url where clients reach it; like the version, empty until it has first announced itself
 */
public record Member(ReplicaId replica, UUID directoryId, String url, String version) {
    public int id() {
        return replica.broker();
    }

    public int incarnation() {
        return replica.incarnation();
    }
}
