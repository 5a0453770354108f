package dev.ordo.storage;

import dev.ordo.storage.log.OffsetRange;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Damage that the inspection of a stopped broker came upon.
 *
 * @param offsets the records that cannot be read, if the file is a segment
 */
public record Finding(Path file, @Nullable OffsetRange offsets, String problem) {
    public static Finding failsChecksum(Path file) {
        return new Finding(file, null, "fails its checksum");
    }
}
