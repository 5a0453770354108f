package dev.ordo.storage.file;

import java.io.IOException;
import java.nio.file.Path;

/** Runs before every fsync until it is closed. It is in this package for the seam that storage keeps private. */
public final class ForceHook implements AutoCloseable {
    public interface Before {
        void forcing(Path path) throws IOException;
    }

    private final Disk.Forcer real = Disk.forcer;

    @SuppressWarnings("StaticAssignmentInConstructor") // The seam is static, and close() puts it back.
    public ForceHook(Before before) {
        Disk.forcer = (path, channel, metadata) -> {
            before.forcing(path);
            real.force(path, channel, metadata);
        };
    }

    @Override
    public void close() {
        Disk.forcer = real;
    }
}
