package dev.ordo.ops.server;

import dev.ordo.broker.process.FreePorts;
import dev.ordo.ops.process.LocalCluster;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.ops.terminal.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** The data of {@code ordo dev}: a folder for each broker, and a file that says how many of them founded the cluster. */
final class DevDirectory {
    static final int MAX_BROKERS = 9;

    private DevDirectory() {}

    /** Returns the layout with its founders. The folders are the record of its size, so all are made before any start. */
    static Layout claim(Layout layout) {
        int before = IntStream.rangeClosed(1, MAX_BROKERS)
                .filter(id -> Files.exists(layout.directory(id)))
                .max()
                .orElse(0);
        if (before > layout.brokers()) {
            throw new Failure("%s holds the data of %d brokers, not %d: run with --brokers %d, or with another --data"
                    .formatted(layout.data(), before, layout.brokers(), before));
        }
        if (before < layout.brokers()) {
            requireFreePorts(layout); // Or a start that never served would fix the directory's size.
        }
        try {
            Path file = Files.createDirectories(layout.data()).resolve("founders");
            if (before == 0 || Files.notExists(file)) {
                Files.writeString(file, (before == 0 ? layout.brokers() : before) + "\n");
            }
            for (int id = layout.brokers(); id >= 1; id--) {
                Files.createDirectories(layout.directory(id));
            }
            return layout.foundedBy(founders(file, layout.brokers()));
        } catch (IOException e) {
            throw Failure.of("cannot keep data in " + layout.data() + " (choose another place with --data)", e);
        }
    }

    private static int founders(Path file, int brokers) throws IOException {
        String text = Files.readString(file).strip();
        if (!text.matches("[1-" + brokers + "]")) {
            throw new Failure("%s must hold the number of brokers that the cluster began with, from 1 to %d"
                    .formatted(file, brokers));
        }
        return Integer.parseInt(text);
    }

    private static void requireFreePorts(Layout layout) {
        IntStream.range(layout.firstPort(), layout.firstPort() + layout.brokers())
                .flatMap(port -> IntStream.of(port, port + LocalCluster.PEER_PORT_DISTANCE))
                .filter(port -> !FreePorts.isFree(port))
                .findFirst()
                .ifPresent(port -> {
                    throw new Failure(
                            "Cannot listen on %s:%d: it is already in use. Stop whatever uses it, or choose another with --port."
                                    .formatted(LocalCluster.HOST, port));
                });
    }
}
