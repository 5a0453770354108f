package dev.ordo.broker.backup;

import dev.ordo.broker.cluster.ShardGroupName;
import dev.ordo.broker.metadata.StoredMetadata;
import dev.ordo.protocol.LogId;
import dev.ordo.raft.Remains;
import dev.ordo.raft.ReplicaInspection;
import dev.ordo.storage.StoppedDirectory;
import dev.ordo.storage.StorageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The data directories and backups that are left of one cluster. No broker can start on any until this is closed. */
final class Sources implements AutoCloseable {
    private final List<StoppedDirectory> directories = new ArrayList<>();
    private final Map<ReplicaInspection, Path> origins = new LinkedHashMap<>();
    private final Map<String, List<ReplicaInspection>> byGroup = new HashMap<>();

    Sources(List<Path> paths) {
        try {
            paths.stream().distinct().forEach(this::add);
            requireOneCluster();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    List<StoppedDirectory> directories() {
        return directories;
    }

    List<ReplicaInspection> replicas() {
        return List.copyOf(origins.keySet());
    }

    Remains remainsOf(LogId log) {
        return new Remains(byGroup.getOrDefault(ShardGroupName.of(log), List.of()));
    }

    /** As the operator named it. */
    Optional<Path> originOf(@Nullable ReplicaInspection replica) {
        return Optional.ofNullable(replica).map(origins::get);
    }

    private void add(Path path) {
        StoppedDirectory directory = StoppedDirectory.open(path);
        directories.add(directory);
        for (ReplicaInspection replica : ReplicaInspection.all(directory, directory.journal())) {
            origins.put(replica, path);
            byGroup.computeIfAbsent(replica.group(), group -> new ArrayList<>()).add(replica);
        }
    }

    /** By the metadata's folders, which say so even where an identity is damaged. */
    private void requireOneCluster() {
        List<ReplicaInspection> metadata = StoredMetadata.replicasOfIt(replicas());
        for (ReplicaInspection replica : metadata) {
            if (!replica.group().equals(metadata.get(0).group())) {
                throw new StorageException("%s and %s are of different clusters: recover each cluster by itself"
                        .formatted(origins.get(metadata.get(0)), origins.get(replica)));
            }
        }
    }

    @Override
    public void close() {
        directories.forEach(StoppedDirectory::close);
    }
}
