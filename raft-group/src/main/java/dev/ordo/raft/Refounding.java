package dev.ordo.raft;

import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import dev.ordo.storage.CheckpointFile;
import dev.ordo.storage.NewDirectory;
import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.file.Disk;
import dev.ordo.storage.journal.GroupLog;
import dev.ordo.storage.journal.Journal;
import dev.ordo.storage.journal.JournalOptions;
import dev.ordo.storage.journal.Vote;
import dev.ordo.storage.log.LogCopy;
import dev.ordo.storage.log.ShardLog;
import java.nio.file.Path;

/**
 * Writes replicas into a new data directory, each the only member of its group. Its records and state pass for a checkpoint of
 * a first entry that the journal has dropped, so a replica that joins later is filled by a copy.
 */
public final class Refounding implements AutoCloseable {
    private static final long FIRST_INDEX = 1;
    private static final long FIRST_TERM = 1;

    private final NewDirectory directory;
    private final Journal journal;

    public Refounding(NewDirectory directory) {
        this.directory = directory;
        journal = Journal.open(directory.journal(), JournalOptions.DEFAULT, new RecentBytes(0), new Unheard());
    }

    /** Where the replica's log must be. */
    public Path folder(GroupSpec spec) {
        return directory.replica(spec.directory());
    }

    /** An empty log in that folder, whose first record will have this offset. */
    public ShardLog newLog(GroupSpec spec, long startOffset) {
        LogCopy empty = new LogCopy(folder(spec), bytes -> {});
        empty.trim(startOffset);
        return empty.adopt();
    }

    public void found(GroupSpec spec, ShardLog log, byte[] state) {
        SnapshotMeta meta = SnapshotMeta.newBuilder()
                .addPeers(spec.self().peerId().toString())
                .setLastIncludedIndex(FIRST_INDEX)
                .setLastIncludedTerm(FIRST_TERM)
                .build();
        byte[] manifest = log.mark().force();
        Checkpoint checkpoint = new Checkpoint(meta, log.nextOffset(), state);
        new CheckpointFile(folder(spec)).store(new Checkpoint.Stored(checkpoint, manifest).encode());
        log.reclaim(manifest);

        GroupLog entries = journal.log(spec.self().number());
        entries.reset(FIRST_INDEX + 1);
        entries.saveVote(new Vote(FIRST_TERM, ""));
    }

    /** Takes a replica out again. Its log must be closed. */
    public void remove(GroupSpec spec) {
        journal.remove(spec.self().number());
        Disk.deleteTree(folder(spec));
    }

    @Override
    public void close() {
        journal.close();
    }

    /** No entry is written that a checkpoint could free, and a write that fails throws to its caller. */
    private static final class Unheard implements Journal.Listener {
        @Override
        public void checkpointNeeded(long replica) {}

        @Override
        public void written(int bytes, int changes, long nanos) {}

        @Override
        public void failed(Throwable cause) {}
    }
}
