package dev.ordo.storage;

import dev.ordo.storage.file.ChecksummedFile;
import dev.ordo.storage.file.Disk;
import java.nio.file.Path;
import java.util.Optional;

/** The latest checkpoint of one replica. */
public final class CheckpointFile {
    private final ChecksummedFile file;

    public CheckpointFile(Path replicaDirectory) {
        file = new ChecksummedFile(replicaDirectory.resolve("checkpoint"), "OCKP", 1);
    }

    public Path path() {
        return file.path();
    }

    /**
     * What was stored last, if anything was. The replica's folder is durable on return, as it was found.
     *
     * @throws DamagedDataException if it fails its checksum
     */
    public Optional<byte[]> load() {
        // A killed process may have renamed a checkpoint into place and not forced that.
        Disk.forceDirectory(Disk.parent(file.path()));
        return file.load();
    }

    /** Replaces the checkpoint. It is durable on return, and a crash leaves the old one or the new one. */
    public synchronized void store(byte[] checkpoint) {
        file.store(checkpoint);
    }
}
