package dev.ordo.raft;

import dev.ordo.storage.CheckpointFile;
import dev.ordo.storage.StorageException;
import dev.ordo.storage.file.Disk;
import dev.ordo.storage.log.LogCopy;
import dev.ordo.storage.log.LogInspection;
import dev.ordo.storage.log.OffsetRange;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongConsumer;

/** Copies the committed part of a replica to a new folder, for a backup or out of one. */
public final class ReplicaCopy {
    private static final int MAX_TRIMS = 100;

    private final Path folder;
    private final LongConsumer progress;
    private ReplicaInspection source;

    /** {@code progress} hears of bytes as they are copied. */
    public ReplicaCopy(ReplicaInspection source, Path folder, LongConsumer progress) {
        this.source = source;
        this.folder = folder;
        this.progress = progress;
    }

    /** Copies the checkpoint and its records. The broker may be running; if it deletes the replica, no copy is left. */
    public void withCheckpoint() {
        try (LogCopy copy = new LogCopy(folder, progress)) {
            copyRecords(copy);
            byte[] manifest = copy.adopt().mark().force();
            Checkpoint.Stored stored = source.stored();
            if (stored != null && !source.hasLostCheckpoint()) {
                new CheckpointFile(folder).store(new Checkpoint.Stored(stored.checkpoint(), manifest).encode());
            }
        } catch (UncheckedIOException e) {
            if (!source.isGone()) {
                throw e;
            }
        }
        if (source.isGone()) {
            Disk.deleteTree(folder);
        }
    }

    /** Stages the records up to any damage, so that a new replica in that folder gets only the rest from its peers. */
    public void staged() {
        LogInspection log = source.log();
        try (LogCopy copy = new LogCopy(folder, progress)) {
            // Without a checkpoint, missing records look trimmed, and the new replica would take that for the group's
            // word.
            if (!source.hasLostCheckpoint()) {
                copy.trim(log.startOffset());
                copy.copyUntilDamage(List.of(log), log.nextOffset());
                copy.keepStaged();
            }
        }
    }

    /** Records that vanish under the copy were trimmed, if the checkpoint says so by now: it is stored before they go. */
    private void copyRecords(LogCopy copy) {
        for (int trims = 0; trims < MAX_TRIMS; ) {
            LogInspection log = source.log();
            copy.trim(log.startOffset());
            OffsetRange damage =
                    copy.copyUntilDamage(List.of(log), log.nextOffset()).orElse(null);
            if (damage == null || source.isGone()) {
                return;
            }
            ReplicaInspection now = source.again();
            if (!now.hasLostCheckpoint() && now.log().startOffset() > damage.start()) {
                source = now;
                trims++;
            } else {
                copy.skip(damage);
            }
        }
        throw new StorageException(source.folder() + " is trimmed faster than it can be copied: use a faster disk");
    }
}
