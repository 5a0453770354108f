package dev.ordo.ops.bench;

import dev.ordo.ops.terminal.Failure;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A new directory for one cluster's files, removed with all that is in it. */
public final class Scratch implements AutoCloseable {
    private static final Duration SETTLE_PATIENCE = Duration.ofSeconds(10);

    private final Path directory;
    private final FileStore disk;

    Scratch(Path parent, Consumer<String> warnings) {
        try {
            disk = Files.getFileStore(parent);
            directory = Files.createTempDirectory(parent, "ordo-bench-").toRealPath();
        } catch (IOException e) {
            throw Failure.of("cannot keep the brokers' files in " + parent + " (choose another place with --data)", e);
        }
        if (disk.type().equals("tmpfs")) {
            warnings.accept(parent + " is in memory, where an fsync costs nothing: for real figures, use --data");
        }
    }

    public Path directory() {
        return directory;
    }

    /** With these, a JVM that is killed leaves no file outside this directory. */
    public List<String> jvmFlags() {
        return List.of("-Djava.io.tmpdir=" + directory, "-XX:+PerfDisableSharedMem");
    }

    String fileSystem() {
        return disk.type();
    }

    long freeBytes() throws IOException {
        return disk.getUsableSpace();
    }

    /** Waits for deletions, which brokers finish in the background, and for writeback: neither belongs in the next run. */
    void settle(long expectedFreeBytes) throws IOException, InterruptedException {
        awaitFree(expectedFreeBytes);
        new ProcessBuilder("sync").start().waitFor();
    }

    void awaitFree(long expectedFreeBytes) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + SETTLE_PATIENCE.toNanos();
        while (freeBytes() < expectedFreeBytes && System.nanoTime() - deadline < 0) {
            Thread.sleep(50);
        }
    }

    /** Drops these files, and no others, from the page cache. It needs GNU dd, and leaves pages that are mapped. */
    void evict() throws IOException, InterruptedException {
        new ProcessBuilder("sync").start().waitFor();
        new ProcessBuilder("find . -type f -size +1M -exec dd if={} iflag=nocache count=0 status=none ;".split(" ", -1))
                .directory(directory.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()
                .waitFor();
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> tree = Files.walk(directory)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
