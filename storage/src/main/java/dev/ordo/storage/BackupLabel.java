package dev.ordo.storage;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.ordo.storage.file.ChecksummedFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The file that says what a backup holds.
 *
 * @param begun all that the broker had stored by then is in the backup
 * @param replicas the names of their folders
 */
public record BackupLabel(Instant begun, List<String> replicas) {
    static final String NAME = "backup";

    /** The broker's identity goes by this name in a backup, so that nothing can start from it and vote with old state. */
    static final String ORIGIN = "origin";

    private static final int FORMAT = 1;

    static boolean isIn(Path root) {
        return Files.notExists(root.resolve(DataDirectory.IDENTITY))
                && (Files.isRegularFile(root.resolve(NAME)) || Files.isRegularFile(root.resolve(ORIGIN)));
    }

    static Optional<BackupLabel> load(Path root) {
        Optional<byte[]> content = isIn(root) ? fileIn(root).load() : Optional.empty();
        return content.map(ByteBuffer::wrap)
                .map(fields -> new BackupLabel(
                        Instant.ofEpochMilli(fields.getLong()),
                        US_ASCII.decode(fields).toString().lines().toList()));
    }

    void store(Path root) {
        byte[] names = String.join("\n", replicas).getBytes(US_ASCII);
        ByteBuffer content = ByteBuffer.allocate(Long.BYTES + names.length);
        fileIn(root).store(content.putLong(begun.toEpochMilli()).put(names).array());
    }

    private static ChecksummedFile fileIn(Path root) {
        return new ChecksummedFile(root.resolve(NAME), "OBAK", FORMAT);
    }
}
