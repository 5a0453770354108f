package dev.ordo.storage.log;

import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.file.ChecksummedFile;
import dev.ordo.storage.file.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Excerpts copied from a peer, which wait beside the live log until {@link ShardLog#adopt} takes them. One copier at a
 * time uses it, while the live log may still grow. What was forced outlives the attempt, and a restart.
 *
 * <p>It continues the live log, unless the peer has trimmed past the end of that. Then it begins where the peer's log does.
 */
public final class Staging {
    private static final Logger LOG = LoggerFactory.getLogger(Staging.class);

    private final ChecksummedFile file;
    private final SegmentChain chain;
    private final LongSupplier liveNextOffset;
    private final Runnable requireOpen;

    /** Segments that an adoption did not need. The stored manifest still lists them, so they go when it does. */
    private final List<Segment> leftOver = new ArrayList<>();

    /** What the peers have trimmed, as far as the copier has heard. */
    private volatile long startOffset;

    /** Whether the stored manifest names segments that are now the live log's. */
    private volatile boolean listsTaken;

    Staging(
            Path replicaDirectory,
            SegmentDirectory directory,
            Manifest recovered,
            LongSupplier liveNextOffset,
            Runnable requireOpen) {
        this.file = fileIn(replicaDirectory);
        this.liveNextOffset = liveNextOffset;
        this.requireOpen = requireOpen;
        chain = new SegmentChain(directory, recovered);
        startOffset = recovered.startOffset();
    }

    static ChecksummedFile fileIn(Path replicaDirectory) {
        return new ChecksummedFile(replicaDirectory.resolve("staging"), "OSTG", 1);
    }

    /** What was staged before a restart, if it still continues the live log. Otherwise it is forgotten. */
    static Manifest recover(Path replicaDirectory, Manifest live) {
        ChecksummedFile file = fileIn(replicaDirectory);
        try {
            Manifest staged = file.load().map(Manifest::decode).orElse(null);
            if (staged == null) {
                return Manifest.EMPTY;
            }
            Set<Long> liveIds = live.extents().stream().map(Extent::segmentId).collect(Collectors.toSet());
            boolean adopted = staged.extents().stream().map(Extent::segmentId).anyMatch(liveIds::contains);
            long needed = Math.max(live.nextOffset(), staged.startOffset());
            if (!adopted
                    && needed < staged.nextOffset()
                    && staged.extents().get(0).firstOffset() <= needed) {
                return staged;
            }
        } catch (DamagedDataException e) {
            LOG.warn("Dropping an unfinished copy, because {} is damaged", file.path());
        }
        forget(file);
        return Manifest.EMPTY;
    }

    /** Durably, and before any segment is deleted, or a crash could leave a list of segments that are gone. */
    private static void forget(ChecksummedFile file) {
        Disk.deleteTree(file.path());
        Disk.forceDirectory(Disk.parent(file.path()));
    }

    /** Where the copy should go on. What is staged is dropped if it no longer continues the live log. */
    public synchronized long nextOffset() {
        requireOpen.run();
        long needed = firstNeeded();
        if (!chain.segments().isEmpty()
                && (stagedEnd() <= startOffset || stagedEnd() < needed || stagedStart() > needed)) {
            dropAll();
        }
        return chain.segments().isEmpty() ? needed : stagedEnd();
    }

    private long firstNeeded() {
        return Math.max(liveNextOffset.getAsLong(), startOffset);
    }

    /** Notes that a peer's log starts at an offset, and returns {@link #nextOffset}. An adoption trims the live log alike. */
    public synchronized long trim(long before) {
        startOffset = Math.max(startOffset, before);
        return nextOffset();
    }

    long startOffset() {
        return startOffset;
    }

    /** Leaves no trimmed records staged, and no stored manifest that names what the live log is about to free. */
    void dropBefore(long offset) {
        List<Segment> staged = chain.segments();
        // Asked without the lock, which a copier holds while it waits for disk space.
        if (listsTaken
                || (!staged.isEmpty() && staged.get(staged.size() - 1).extent().nextOffset() <= offset)) {
            synchronized (this) {
                trim(offset);
                if (listsTaken) {
                    unlist();
                }
            }
        }
    }

    private void dropAll() {
        leftOver.addAll(chain.segments());
        chain.replace(List.of());
        unlist();
    }

    private void unlist() {
        forget(file);
        deleteLeftOver();
    }

    /** Adds the excerpt that follows what is staged. The first may start anywhere up to {@link #nextOffset}. */
    public synchronized void append(Excerpt excerpt) {
        requireNext(excerpt.firstOffset());
        chain.append(excerpt);
    }

    /** Goes on past records that no peer could supply. Once adopted they count as damage, and are asked for again. */
    public synchronized void skip(OffsetRange offsets) {
        requireNext(offsets.start());
        chain.appendHole(offsets);
    }

    private void requireNext(long offset) {
        requireOpen.run();
        if (chain.segments().isEmpty() ? offset > firstNeeded() : offset != stagedEnd()) {
            throw new IllegalArgumentException(
                    "the copy must go on at offset %d, not %d".formatted(nextOffset(), offset));
        }
    }

    /** Makes what is staged durable. */
    public synchronized void force() {
        requireOpen.run();
        if (!chain.segments().isEmpty()) {
            file.store(new Mark(() -> startOffset, stagedEnd(), chain.segments(), true, requireOpen).force());
            deleteLeftOver();
        }
    }

    /**
     * Hands over the segments for what is not trimmed of {@code [from, to)}, and empties the staging. Its stored manifest
     * stays, so that after a crash before the next checkpoint the same segments can be adopted again.
     */
    synchronized List<Segment> take(long from, long to) {
        if (startOffset >= to) {
            return List.of();
        }
        if (chain.segments().isEmpty() || stagedStart() > Math.max(from, startOffset) || stagedEnd() < to) {
            throw new IllegalStateException("offsets [%d, %d) are not staged".formatted(from, to));
        }
        List<Segment> taken = chain.sealedWithin(from, to);
        Set<SegmentFiles> takenFiles = taken.stream().map(Segment::files).collect(Collectors.toSet());
        chain.segments().stream()
                .filter(segment -> !takenFiles.contains(segment.files()))
                .forEach(leftOver::add);
        chain.replace(List.of());
        listsTaken = true;
        return taken;
    }

    synchronized void close() {
        chain.seal();
    }

    /** The stored manifest has just been replaced or forgotten. */
    private void deleteLeftOver() {
        listsTaken = false;
        leftOver.forEach(segment -> segment.files().delete());
        leftOver.clear();
    }

    private long stagedStart() {
        return chain.segments().get(0).extent().firstOffset();
    }

    private long stagedEnd() {
        return chain.segments().get(chain.segments().size() - 1).extent().nextOffset();
    }
}
