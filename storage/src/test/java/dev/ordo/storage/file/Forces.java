package dev.ordo.storage.file;

import java.io.IOException;
import java.nio.file.Path;

/** Stands in for every fsync of this JVM until it is closed. */
public final class Forces implements AutoCloseable {
    public interface StandIn {
        void force(Path path) throws IOException;
    }

    private final Disk.Forcer real = Disk.forcer;

    @SuppressWarnings("StaticAssignmentInConstructor") // Undone by close.
    public Forces(StandIn standIn) {
        Disk.forcer = (path, channel, metadata) -> standIn.force(path);
    }

    @Override
    public void close() {
        Disk.forcer = real;
    }
}
