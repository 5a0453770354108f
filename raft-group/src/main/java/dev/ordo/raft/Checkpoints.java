package dev.ordo.raft;

import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import com.alipay.sofa.jraft.option.SnapshotCopierOptions;
import com.alipay.sofa.jraft.storage.SnapshotStorage;
import com.alipay.sofa.jraft.storage.SnapshotThrottle;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotCopier;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import com.google.protobuf.Message;
import dev.ordo.storage.CheckpointFile;
import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.log.Mark;
import dev.ordo.storage.log.ShardLog;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A replica's checkpoint, in the role of JRaft's snapshot storage. JRaft thinks of a snapshot as a folder of files; ours
 * has none, so its reader and writer only carry a {@link Checkpoint} to and from {@link Applier}.
 */
final class Checkpoints implements SnapshotStorage {
    private final ReplicaId self;
    private final CheckpointFile file;
    private final ShardLog log;
    private final RangeCopies copies;
    private volatile Checkpoint.@Nullable Stored latest;
    /** Where the log ended at {@link #latest}. Guarded by this. */
    private Mark latestMark;

    private volatile long lastCopyNanos = System.nanoTime() - RangeCopier.ROUND_GAP_NANOS;
    private volatile boolean arriving;
    private volatile long copiedUpTo;

    Checkpoints(
            ReplicaId self, CheckpointFile file, Checkpoint.@Nullable Stored stored, ShardLog log, RangeCopies copies) {
        this.self = self;
        this.file = file;
        this.log = log;
        this.copies = copies;
        latest = stored;
        latestMark = log.mark();
    }

    synchronized void store(Checkpoint checkpoint, Mark mark) {
        // Records first: a crash between these lines must not leave a checkpoint that points past them.
        Checkpoint.Stored stored = new Checkpoint.Stored(checkpoint, mark.force());
        file.store(stored.encode());
        latest = stored;
        latestMark = mark;
        // And only now, or a crash could leave one that lists files which are gone.
        log.reclaim(stored.manifest());
    }

    /** Whether the file would serve the next start. */
    synchronized boolean isIntact() {
        try {
            return latest == null || file.load().isPresent() || !log.isOpen();
        } catch (DamagedDataException | UncheckedIOException e) {
            return false;
        }
    }

    /** Takes what has been trimmed since out of the latest checkpoint, and frees it. */
    synchronized void reclaim() {
        Checkpoint.Stored stored = latest;
        if (stored != null && log.isOpen() && Arrays.equals(stored.manifest(), latestMark.force())) {
            log.reclaim(stored.manifest());
        } else {
            storeAgain();
        }
    }

    synchronized void storeAgain() {
        Checkpoint.Stored stored = latest;
        if (stored != null && log.isOpen()) {
            store(stored.checkpoint(), latestMark);
        }
    }

    /** Closes the log, once no checkpoint is being written. */
    synchronized void close() {
        log.close();
    }

    /** Whether copies are for a move, which nothing waits for. */
    void arriving(boolean forMove) {
        arriving = forMove;
    }

    /** How far the latest copy has got. */
    long copiedUpTo() {
        return copiedUpTo;
    }

    /** Whether the stored checkpoint reaches an offset. */
    boolean reaches(long offset) {
        Checkpoint.Stored stored = latest;
        return stored != null && stored.checkpoint().nextOffset() >= offset;
    }

    /** Which entries the stored checkpoint covers; null if there is none. */
    @Nullable
    SnapshotMeta covered() {
        Checkpoint.Stored stored = latest;
        return stored == null ? null : stored.checkpoint().meta();
    }

    /** The latest checkpoint, for a peer that lost its own; null if it is of an earlier index than that one needs. */
    Checkpoint.@Nullable Offer offer(long leastIndex) {
        Checkpoint.Stored stored = latest;
        return stored == null || stored.checkpoint().meta().getLastIncludedIndex() < leastIndex
                ? null
                : new Checkpoint.Offer(stored.checkpoint(), self, log.startOffset());
    }

    @Override
    public @Nullable SnapshotReader open() {
        Checkpoint.Stored stored = latest;
        return stored == null ? null : new Reader(stored.checkpoint(), false);
    }

    @Override
    public SnapshotWriter create() {
        return new Writer();
    }

    @Override
    public SnapshotCopier startToCopyFrom(String uri, SnapshotCopierOptions options) {
        Checkpoint.Offer offer = Checkpoint.Offer.decode(uri);
        // A follower that is behind again right after a copy is chasing a busy leader. Held back, it might never catch
        // up.
        boolean throttled = System.nanoTime() - lastCopyNanos >= RangeCopier.ROUND_GAP_NANOS;
        Supplier<Throttle> throttle = throttled ? () -> arriving ? copies.moving : copies.mending : () -> Throttle.NONE;
        return new RangeCopier(offer, self, log, copies, throttle, offset -> copiedUpTo = offset, () -> {
            lastCopyNanos = System.nanoTime();
            return new Reader(offer.checkpoint(), true);
        });
    }

    @Override
    public SnapshotReader copyFrom(String uri, SnapshotCopierOptions options) {
        throw new UnsupportedOperationException("JRaft copies through startToCopyFrom");
    }

    @Override
    public boolean init(Void nothing) {
        return true;
    }

    @Override
    public boolean setFilterBeforeCopyRemote() {
        return true;
    }

    @Override
    public void setSnapshotThrottle(SnapshotThrottle throttle) {}

    @Override
    public void shutdown() {}

    final class Reader extends SnapshotReader {
        final Checkpoint checkpoint;
        /** Whether it came from a peer, so that its records are still staged and it is not yet on our disk. */
        final boolean copied;

        private Reader(Checkpoint checkpoint, boolean copied) {
            this.checkpoint = checkpoint;
            this.copied = copied;
        }

        @Override
        public SnapshotMeta load() {
            return checkpoint.meta();
        }

        @Override
        public String generateURIForCopy() {
            return new Checkpoint.Offer(checkpoint, self, log.startOffset()).encode();
        }

        @Override
        public String getPath() {
            return "";
        }

        @Override
        public Set<String> listFiles() {
            return Set.of();
        }

        @Override
        public @Nullable Message getFileMeta(String name) {
            return null;
        }

        @Override
        public boolean init(Void nothing) {
            return true;
        }

        @Override
        public void shutdown() {}

        @Override
        public void close() {}
    }

    private static final class Writer extends SnapshotWriter {
        @Override
        public boolean saveMeta(SnapshotMeta meta) {
            return true;
        }

        @Override
        public boolean addFile(String name, Message meta) {
            return false;
        }

        @Override
        public boolean removeFile(String name) {
            return false;
        }

        @Override
        public String getPath() {
            return "";
        }

        @Override
        public Set<String> listFiles() {
            return Set.of();
        }

        @Override
        public @Nullable Message getFileMeta(String name) {
            return null;
        }

        @Override
        public boolean init(Void nothing) {
            return true;
        }

        @Override
        public void shutdown() {}

        @Override
        public void close(boolean keepDataOnError) {}

        @Override
        public void close() {}
    }
}
