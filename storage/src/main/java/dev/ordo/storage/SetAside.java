package dev.ordo.storage;

import dev.ordo.storage.file.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Empties a data directory without deleting anything. The decision is one folder, so it is atomic; while that folder has
 * its pending name every start repeats the move, so a crash cannot leave the old identity over a part of its data.
 */
final class SetAside {
    private static final Logger LOG = LoggerFactory.getLogger(SetAside.class);
    private static final String PENDING = "set-aside-pending";

    private SetAside() {}

    static void begin(Path root) {
        Disk.createDirectories(root.resolve(PENDING));
    }

    /** Does nothing unless {@link #begin} was called. */
    static void finish(Path root, String identityName) {
        Path pending = root.resolve(PENDING);
        if (!Files.isDirectory(pending)) {
            return;
        }
        Path kept = pending.resolve(identityName);
        if (!Files.exists(kept)) {
            Identity.read(root.resolve(identityName)).write(kept);
        }
        for (String name : List.of("journal", "replicas")) {
            if (Files.exists(root.resolve(name))) {
                Disk.create(root, () -> Files.move(root.resolve(name), pending.resolve(name)));
            }
        }
        Disk.forceDirectory(pending);

        // It keeps its cluster, or brokers that all set their data aside at once would found an empty one.
        Identity old = Identity.read(kept);
        Membership was = old.membership();
        Membership applicant = was == null ? null : was.asApplicant();
        Identity.fresh(applicant).write(root.resolve(identityName));

        Path done = root.resolve("set-aside-" + old.directoryId());
        Disk.create(root, () -> Files.move(pending, done));
        Disk.forceDirectory(root);
        LOG.warn(
                "The old data is now in {}. The refill needs as much space again: move that folder elsewhere if the disk is short, and delete it once the cluster is healthy.",
                done);
    }
}
