package dev.ordo.broker.metadata;

import static java.util.Objects.requireNonNull;

import dev.ordo.raft.Remains;
import dev.ordo.raft.ReplicaInspection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** The metadata in data directories and backups, with no broker running. */
public final class StoredMetadata {
    private StoredMetadata() {}

    /** As of its checkpoint. It has no topics if there is none to read. */
    public static Metadata among(List<ReplicaInspection> replicas) {
        AtomicReference<Metadata> found = new AtomicReference<>(Metadata.NONE);
        replicasOfIt(replicas).stream()
                .flatMap(replica -> replica.state().stream())
                .forEach(new MetadataState(Metadata.NONE, found::set)::restore);
        return requireNonNull(found.get());
    }

    /** As of the last entry of its most complete replica. Empty if none has a checkpoint. */
    public static Optional<Metadata> latestAmong(List<ReplicaInspection> replicas) {
        AtomicReference<Metadata> found = new AtomicReference<>();
        new Remains(replicasOfIt(replicas)).replayFromCheckpoint(new MetadataState(Metadata.NONE, found::set));
        return Optional.ofNullable(found.get());
    }

    /** Their group's name holds the cluster's id. */
    public static List<ReplicaInspection> replicasOfIt(List<ReplicaInspection> replicas) {
        return replicas.stream()
                .filter(replica -> replica.group().startsWith(MetadataGroup.NAME_PREFIX))
                .toList();
    }

    /** What a checkpoint holds of it. */
    public static byte[] save(Metadata metadata) {
        return new MetadataState(metadata, unchanged -> {}).save();
    }
}
