package dev.ordo.storage;

import dev.ordo.storage.file.ChecksummedFile;
import java.nio.file.Path;
import java.util.Optional;

/** The latest checkpoint of one replica. */
public final class CheckpointFile {
    private final ChecksummedFile file;

    public CheckpointFile(Path replicaDirectory) {
        file = new ChecksummedFile(replicaDirectory.resolve("checkpoint"), "OCKP", 1);
    }

    /**
     * What was stored last, if anything was.
     *
     * @throws DamagedDataException if it fails its checksum
     */
    public Optional<byte[]> load() {
        return file.load();
    }

    /** Replaces the checkpoint. It is durable on return, and a crash leaves the old one or the new one. */
    public synchronized void store(byte[] checkpoint) {
        file.store(checkpoint);
    }
}
