package dev.ordo.storage.file;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Makes the fsyncs of some files fail until it is closed. It is in this package for the seam that storage keeps private. */
public final class FailingForces implements AutoCloseable {
    private final Disk.Forcer real = Disk.forcer;
    private final List<Path> failed = new CopyOnWriteArrayList<>();

    public FailingForces(Predicate<Path> fails) {
        Disk.forcer = (path, channel, metadata) -> {
            if (fails.test(path)) {
                failed.add(path);
                throw new IOException("Input/output error");
            }
            real.force(path, channel, metadata);
        };
    }

    public List<Path> failed() {
        return List.copyOf(failed);
    }

    @Override
    public void close() {
        Disk.forcer = real;
    }
}
