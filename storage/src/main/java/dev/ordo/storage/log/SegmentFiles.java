package dev.ordo.storage.log;

import static java.util.Objects.requireNonNull;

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

/** One segment's directory through its life: written, forced now and then, sealed, only read, and at last deleted. */
final class SegmentFiles {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentFiles.class);

    private final Path directory;
    private final boolean readOnly;
    private final QueueFile queue;
    private final ChecksummedFile indexFile;
    private volatile @Nullable SegmentWriter writer;

    /** The index, while its file cannot stand in for it. Otherwise it stays in memory only as long as it is in use. */
    private volatile @Nullable SparseIndex unsavedIndex;

    private volatile WeakReference<@Nullable SparseIndex> savedIndex = new WeakReference<>(null);

    /** The index file is written in place, so a read beside a write would take it for damaged. */
    private final Object usingIndexFile = new Object();

    /** Guarded by {@link #usingIndexFile}. */
    private boolean deleted;

    /** A trim ends the writing from another thread than the one that appends. */
    private final Object endingWrites = new Object();

    // Guarded by this, which appends never take.
    private int forcedPosition;
    private boolean forcedSealed;
    private int detachedPosition;

    private SegmentFiles(Path directory, boolean readOnly) {
        this.readOnly = readOnly;
        this.directory = directory;
        queue = QueueFile.in(directory);
        indexFile = new ChecksummedFile(directory.resolve("index"), "OIDX", 1);
    }

    static SegmentFiles create(Path directory, long segmentBytes) {
        SegmentFiles files = new SegmentFiles(directory, false);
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
        SegmentFiles files = new SegmentFiles(directory, false);
        files.cutAt(endPosition);
        files.forcedPosition = endPosition;
        files.forcedSealed = true;
        return files;
    }

    static SegmentFiles readOnly(Path directory) {
        return new SegmentFiles(directory, true);
    }

    Path indexPath() {
        return indexFile.path();
    }

    QueueFile queue() {
        return queue;
    }

    boolean isWritable() {
        return writer != null;
    }

    /** Appends an excerpt and returns the bytes that it takes; null if the file has been harmed and can take no more. */
    SparseIndex.@Nullable Range append(Excerpt excerpt) {
        SegmentWriter open = writer;
        if (open == null) {
            throw new IllegalStateException(directory + " is sealed");
        }
        int start = open.append(excerpt);
        if (start == SegmentWriter.HARMED) {
            return null;
        }
        int end = open.end();
        requireNonNull(unsavedIndex).add(excerpt, start, end);
        return new SparseIndex.Range(start, end);
    }

    /** Ends writing for good. The records are not forced. */
    void seal(int endPosition) {
        endWrites(() -> {
            cutAt(endPosition);
            replaceIndex(requireNonNull(unsavedIndex));
        });
    }

    /** Unmaps the file and then runs a last step, unless writing has ended before. */
    private void endWrites(Runnable lastStep) {
        synchronized (endingWrites) {
            SegmentWriter open = writer;
            if (open != null) {
                open.close();
                try {
                    lastStep.run();
                } finally {
                    writer = null;
                }
            }
        }
    }

    private void cutAt(int endPosition) {
        queue.cutAt(endPosition);
        // It holds only Chronicle's lock, which would make other tools wait for a process that is long gone.
        Disk.deleteTree(directory.resolve(SegmentWriter.LOCK_FILE));
    }

    /** Makes the segment durable up to a position. Appends may go on meanwhile. False if its file is gone. */
    synchronized boolean force(int position, boolean evict) {
        SegmentWriter open = writer;
        boolean newlySealed = open == null && !forcedSealed;
        if (position <= forcedPosition && !newlySealed) {
            return true;
        }
        if (Files.notExists(queue.path())) {
            return false;
        }
        // Every append touches Chronicle's header, at the start of the file, and the page at the end.
        int from = Math.max(SparseIndex.SPAN_BYTES, detachedPosition);
        int to = Math.max(from, position & -SegmentWriter.HUGE_PAGE);
        if (open != null && from < to) {
            open.detach(from, to); // Or resident memory would grow with every open segment.
            detachedPosition = to;
        }
        Disk.force(queue.path());

        if (forcedPosition == 0 || newlySealed) {
            Disk.forceDirectory(directory);
        }
        if (forcedPosition == 0) {
            Disk.forceDirectory(Disk.parent(directory));
        }
        forcedPosition = Math.max(forcedPosition, position);
        forcedSealed = open == null;
        // Nobody will read these pages, and the next appends get them while they are warm. On a virtual machine,
        // filling memory that has long been free costs several times as much.
        if (evict && open == null) {
            Linux.evict(queue.path(), 0, Integer.MAX_VALUE);
        } else if (evict && from < to) {
            Linux.evict(queue.path(), from, to);
        }
        return true;
    }

    @Nullable
    SparseIndex indexInMemory() {
        SparseIndex unsaved = unsavedIndex;
        return unsaved != null ? unsaved : savedIndex.get();
    }

    /**
     * The index, from its file unless that cannot stand in for it; null if there is none.
     *
     * @throws dev.ordo.storage.DamagedDataException if the file fails its checksum
     */
    @Nullable
    SparseIndex loadIndex() {
        synchronized (usingIndexFile) {
            SparseIndex index = unsavedIndex;
            if (index == null && !deleted) {
                index = indexFile.load().map(SparseIndex::decode).orElse(null);
                savedIndex = new WeakReference<>(index);
            }
            return index;
        }
    }

    void replaceIndex(SparseIndex index) {
        synchronized (usingIndexFile) {
            unsavedIndex = index;
            if (readOnly || deleted || !Files.isDirectory(directory)) {
                return;
            }
            try {
                indexFile.storeIfRoom(index.encode());
                savedIndex = new WeakReference<>(index);
                unsavedIndex = null;
            } catch (UncheckedIOException e) {
                // Reads must work on a full disk, and a scan can build the index again.
                LOG.warn("Keeping an index in memory only. {}", e.getMessage());
            }
        }
    }

    void delete() {
        endWrites(() -> {}); // A file keeps its blocks for as long as it is mapped.
        synchronized (usingIndexFile) {
            // A reader that is late must not put an index into the folder while that is being emptied.
            deleted = true;
        }
        Disk.deleteTree(directory);
    }
}
