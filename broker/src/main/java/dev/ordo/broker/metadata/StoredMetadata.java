package dev.ordo.broker.metadata;

import static java.util.Objects.requireNonNull;

import dev.ordo.raft.ReplicaInspection;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** The metadata in the directory of a stopped broker. */
public final class StoredMetadata {
    private StoredMetadata() {}

    /** As of its checkpoint. It has no topics if there is none to read. */
    public static Metadata among(List<ReplicaInspection> replicas) {
        AtomicReference<Metadata> found = new AtomicReference<>(Metadata.NONE);
        replicas.stream()
                .filter(replica -> replica.group().startsWith(MetadataGroup.NAME_PREFIX))
                .flatMap(replica -> replica.state().stream())
                .forEach(new MetadataState(Metadata.NONE, found::set)::restore);
        return requireNonNull(found.get());
    }
}
