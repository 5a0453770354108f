package dev.ordo.storage.log;

import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.file.ChecksummedFile;
import dev.ordo.storage.file.Disk;
import dev.ordo.storage.file.Linux;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One segment's directory through its life: written, forced now and then, sealed, and then only read. */
final class SegmentFiles {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentFiles.class);

    private final Path directory;
    private final QueueFile queue;
    private final ChecksummedFile indexFile;
    private volatile @Nullable SegmentWriter writer;

    /** The index, while its file cannot stand in for it. Otherwise it stays in memory only as long as it is in use. */
    private volatile @Nullable SparseIndex unsavedIndex;

    private volatile WeakReference<@Nullable SparseIndex> savedIndex = new WeakReference<>(null);
    private final Object loadingIndex = new Object();

    // Guarded by this, which appends never take.
    private int forcedPosition;
    private boolean forcedSealed;
    private int evictedPosition;

    private SegmentFiles(Path directory) {
        this.directory = directory;
        queue = new QueueFile(directory.resolve(SegmentWriter.QUEUE_FILE));
        indexFile = new ChecksummedFile(directory.resolve("index"), "OIDX", 1);
    }

    static SegmentFiles create(Path directory, long segmentBytes) {
        SegmentFiles files = new SegmentFiles(directory);
        Disk.create(directory, () -> Files.createDirectory(directory));
        try {
            files.writer = new SegmentWriter(directory, segmentBytes);
        } catch (RuntimeException e) {
            Disk.deleteTree(directory);
            throw e;
        }
        files.unsavedIndex = new SparseIndex();
        return files;
    }

    /** A segment that was forced up to a position. What lies beyond may have holes, and is cut off. */
    static SegmentFiles reopen(Path directory, int endPosition) {
        SegmentFiles files = new SegmentFiles(directory);
        files.cutAt(endPosition);
        files.forcedPosition = endPosition;
        files.forcedSealed = true;
        return files;
    }

    QueueFile queue() {
        return queue;
    }

    boolean isWritable() {
        return writer != null;
    }

    /** Appends an excerpt and returns the position after it. */
    int append(Excerpt excerpt) {
        SegmentWriter open = writer;
        if (open == null) {
            throw new IllegalStateException(directory + " is sealed");
        }
        int start = open.append(excerpt);
        int end = open.end();
        index().add(excerpt, start, end);
        return end;
    }

    /** Ends writing for good. Forces nothing. */
    void seal(int endPosition) {
        SegmentWriter open = writer;
        if (open != null) {
            open.close();
            try {
                cutAt(endPosition);
                save(index());
            } finally {
                writer = null;
            }
        }
    }

    private void cutAt(int endPosition) {
        queue.cutAt(endPosition);
        // It holds only Chronicle's lock, which would make other tools wait for a process that is long gone.
        Disk.deleteTree(directory.resolve(SegmentWriter.LOCK_FILE));
    }

    /** Makes the segment durable up to a position. Appends may go on meanwhile. */
    synchronized void force(int position, boolean evict) {
        SegmentWriter open = writer;
        boolean newlySealed = open == null && !forcedSealed;
        if (position <= forcedPosition && !newlySealed) {
            return;
        }
        Disk.force(queue.path());
        if (newlySealed && unsavedIndex == null) {
            Disk.force(indexFile.path());
        }
        if (forcedPosition == 0 || newlySealed) {
            Disk.forceDirectory(directory);
        }
        if (forcedPosition == 0) {
            Disk.forceDirectory(Disk.parent(directory));
        }
        forcedPosition = Math.max(forcedPosition, position);
        forcedSealed = open == null;
        if (evict) {
            evictForced(open);
        }
    }

    /**
     * Gives the kernel back pages that nobody will read, so that the next appends get them while they are warm. On a
     * virtual machine, filling memory that has long been free costs several times as much.
     */
    private void evictForced(@Nullable SegmentWriter open) {
        if (open == null) {
            Linux.evict(queue.path(), 0, Integer.MAX_VALUE);
            return;
        }
        // Every append touches Chronicle's header, at the start of the file, and the page at the end.
        int from = Math.max(SparseIndex.SPAN_BYTES, evictedPosition);
        int to = forcedPosition & -SegmentWriter.HUGE_PAGE;
        if (from < to) {
            open.detach(from, to);
            Linux.evict(queue.path(), from, to);
            evictedPosition = to;
        }
    }

    SparseIndex index() {
        SparseIndex index = indexInMemory();
        if (index != null) {
            return index;
        }
        synchronized (loadingIndex) {
            index = indexInMemory();
            return index != null ? index : loadIndex();
        }
    }

    private @Nullable SparseIndex indexInMemory() {
        SparseIndex unsaved = unsavedIndex;
        return unsaved != null ? unsaved : savedIndex.get();
    }

    private SparseIndex loadIndex() {
        try {
            SparseIndex loaded = indexFile.load().map(SparseIndex::decode).orElse(null);
            if (loaded != null) {
                savedIndex = new WeakReference<>(loaded);
                return loaded;
            }
        } catch (DamagedDataException e) {
            LOG.warn("Rebuilding the damaged index {}", indexFile.path());
        }
        SparseIndex rebuilt = new SparseIndex();
        boolean complete = queue.scanInto(rebuilt);
        unsavedIndex = rebuilt;
        if (complete) {
            save(rebuilt);
        }
        return rebuilt;
    }

    private void save(SparseIndex index) {
        try {
            indexFile.storeUnforced(index.encode());
            savedIndex = new WeakReference<>(index);
            unsavedIndex = null;
        } catch (UncheckedIOException e) {
            // Reads must work on a full disk, and a scan can build the index again.
            LOG.warn("Keeping an index in memory only. {}", e.getMessage());
        }
    }

    void delete() {
        Disk.deleteTree(directory);
    }
}
