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
 */
public final class Staging {
    private static final Logger LOG = LoggerFactory.getLogger(Staging.class);

    private final ChecksummedFile file;
    private final SegmentChain chain;
    private final LongSupplier liveNextOffset;
    private final Runnable requireOpen;

    /** Segments that an adoption did not need. The stored manifest still lists them, so they go when it does. */
    private final List<Segment> leftOver = new ArrayList<>();

    Staging(Path replicaDirectory, SegmentChain chain, LongSupplier liveNextOffset, Runnable requireOpen) {
        this.file = fileIn(replicaDirectory);
        this.chain = chain;
        this.liveNextOffset = liveNextOffset;
        this.requireOpen = requireOpen;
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
            if (!adopted && staged.startOffset() <= live.nextOffset() && live.nextOffset() < staged.nextOffset()) {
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
        long live = liveNextOffset.getAsLong();
        if (!chain.segments().isEmpty() && (stagedEnd() < live || stagedStart() > live)) {
            chain.seal();
            leftOver.addAll(chain.segments());
            chain.replace(List.of());
            forget(file);
            deleteLeftOver();
        }
        return chain.segments().isEmpty() ? live : stagedEnd();
    }

    /** Adds the excerpt that follows what is staged. The first may start anywhere up to the end of the live log. */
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
        if (chain.segments().isEmpty() ? offset > liveNextOffset.getAsLong() : offset != stagedEnd()) {
            throw new IllegalArgumentException(
                    "the copy must go on at offset %d, not %d".formatted(nextOffset(), offset));
        }
    }

    /** Makes what is staged durable. */
    public synchronized void force() {
        requireOpen.run();
        if (!chain.segments().isEmpty()) {
            file.store(new Mark(stagedStart(), chain.segments(), true, requireOpen).force());
            deleteLeftOver();
        }
    }

    /**
     * Hands over the segments for {@code [from, to)} and empties the staging. Its stored manifest stays, so that after a
     * crash before the next checkpoint the same segments can be adopted again.
     */
    synchronized List<Segment> take(long from, long to) {
        if (chain.segments().isEmpty() || stagedStart() > from || stagedEnd() < to) {
            throw new IllegalStateException("offsets [%d, %d) are not staged".formatted(from, to));
        }
        List<Segment> taken = chain.sealedWithin(from, to);
        Set<SegmentFiles> takenFiles = taken.stream().map(Segment::files).collect(Collectors.toSet());
        chain.segments().stream()
                .filter(segment -> !takenFiles.contains(segment.files()))
                .forEach(leftOver::add);
        chain.replace(List.of());
        return taken;
    }

    synchronized void close() {
        chain.seal();
    }

    private void deleteLeftOver() {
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
