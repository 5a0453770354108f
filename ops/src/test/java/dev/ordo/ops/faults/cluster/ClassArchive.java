package dev.ordo.ops.faults.cluster;

import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.process.LocalCluster;
import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A class data archive, which halves the CPU that a broker takes to start. A soak starts hundreds, and waits for them
 * most of the time. A JVM that cannot use the archive starts without it.
 */
public final class ClassArchive implements AutoCloseable {
    private final Path folder;

    public ClassArchive(Path parent) throws IOException {
        folder = Files.createTempDirectory(Files.createDirectories(parent), "classes-");
    }

    /** Runs one broker to fill it, and returns the flags with which others use it. */
    public List<String> fill() throws InterruptedException {
        Path file = folder.resolve("broker.jsa");
        LocalCluster.Layout layout = LocalCluster.Layout.onFreePorts(folder, 1);
        try (LocalCluster broker = new LocalCluster(layout, List.of("-XX:ArchiveClassesAtExit=" + file), line -> {})) {
            broker.addSetting("--journal-bytes=4MiB");
            broker.start();
            try (Ordo ordo = Ordo.connect(layout.urls())) {
                ordo.createTopic("sample", TopicSpec.global()).append(List.of(Event.of("key", "value")));
            }
        }
        return Files.exists(file) ? List.of("-XX:SharedArchiveFile=" + file) : List.of();
    }

    @Override
    public void close() {
        Disk.deleteTree(folder);
    }
}
