package dev.ordo.broker.backup;

import dev.ordo.broker.inspect.InspectionException;
import dev.ordo.raft.ReplicaCopy;
import dev.ordo.raft.ReplicaInspection;
import dev.ordo.storage.BackupLabel;
import dev.ordo.storage.Membership;
import dev.ordo.storage.NewDirectory;
import dev.ordo.storage.StoppedDirectory;
import dev.ordo.storage.StorageException;
import dev.ordo.storage.journal.JournalInspection;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;

/**
 * Copies one broker's data, whether or not it is running. The broker is neither asked nor locked, so this works with no
 * quorum too.
 *
 * <p>The journal goes first. It drops an entry only once a checkpoint covers it, so any checkpoint that is read afterwards
 * is continued by the copy, or is beyond it. The records that a checkpoint lists never change.
 */
public final class Backup {
    private Backup() {}

    /**
     * Returns the destination. {@code progress} hears of bytes as they are copied.
     *
     * @throws InspectionException for what an operator can mend
     */
    public static Path take(Path data, Path destination, LongConsumer progress) {
        return InspectionException.explaining(() -> {
            try (StoppedDirectory source = StoppedDirectory.unlocked(data)) {
                Membership member = source.membership()
                        .filter(found -> found.incarnation() > 0)
                        .orElseThrow(() -> new StorageException(
                                data + " has no intact identity of a cluster's member: back up another broker"));
                copy(source, member, destination, progress);
            }
            return destination;
        });
    }

    private static void copy(StoppedDirectory source, Membership member, Path destination, LongConsumer progress) {
        Instant begun = source.label().map(BackupLabel::begun).orElseGet(Instant::now);
        try (NewDirectory backup = NewDirectory.at(destination, List.of(source))) {
            JournalInspection journal = source.copyJournal(backup);
            for (ReplicaInspection replica : ReplicaInspection.all(source, journal)) {
                new ReplicaCopy(replica, backup.replica(replica.name()), progress).withCheckpoint();
            }
            if (!source.membership().equals(Optional.of(member))) {
                throw new StorageException(
                        "The broker set its data aside during the backup: wait until it is refilled, or back up another");
            }
            backup.copyPeersOf(source);
            backup.finishAsBackupOf(source, begun);
        }
    }
}
