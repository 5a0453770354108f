package dev.ordo.storage.log;

import dev.ordo.storage.file.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Works out a manifest from the segments themselves, for a replica that lost its checkpoint. Only committed records are
 * ever written to a segment, so whatever is intact is right, and may be the last good copy.
 */
public final class Salvage {
    private Salvage() {}

    /**
     * A manifest for {@link ShardLog#open} that ends at an offset or before it. Reads and forces every segment. It
     * starts at 0, since only a peer can tell records that were trimmed from records that are missing.
     *
     * @param requireWanted runs before each segment, and throws to end the work
     */
    public static byte[] manifest(Path replicaDirectory, long nextOffset, Runnable requireWanted) {
        Manifest manifest =
                find(replicaDirectory, nextOffset, Patches.recover(replicaDirectory, 0, nextOffset), requireWanted);
        // A killed process leaves writes that can be read but would not survive a power cut.
        for (Extent extent : manifest.extents()) {
            if (!extent.isHole()) {
                Path folder = SegmentDirectory.folder(replicaDirectory, extent.segmentId());
                Disk.force(QueueFile.in(folder).path());
                Disk.forceDirectory(folder);
                Disk.forceDirectory(Disk.parent(folder));
            }
        }
        return manifest.encode();
    }

    /** Changes no file. */
    static Manifest find(Path replicaDirectory, long nextOffset, List<Extent> patched, Runnable requireWanted) {
        Set<Long> patches = patched.stream().map(Extent::segmentId).collect(Collectors.toSet());
        List<Long> ids = SegmentDirectory.idsIn(replicaDirectory);
        List<Extent> found = new ArrayList<>();
        for (long id : ids) {
            requireWanted.run();
            Extent extent = patches.contains(id) ? null : measure(replicaDirectory, id, 0, nextOffset);
            if (extent != null) {
                found.add(extent);
            }
        }
        found.sort(Comparator.comparingLong(Extent::firstOffset));

        long unusedId = 1 + Math.max(max(ids), max(patches));
        List<Extent> chain = new ArrayList<>();
        long next = 0;
        for (Extent extent : found) {
            if (extent.firstOffset() > next) {
                chain.add(Extent.hole(unusedId++, new OffsetRange(next, extent.firstOffset())));
            }
            if (extent.nextOffset() > next) {
                chain.add(extent.firstOffset() < next ? rest(replicaDirectory, extent, next) : extent);
                next = extent.nextOffset();
            }
        }
        return new Manifest(0, chain);
    }

    /** The part of a segment from an offset on, for one that begins with what the segment before it holds too. */
    private static Extent rest(Path replicaDirectory, Extent whole, long from) {
        Extent intact = measure(replicaDirectory, whole.segmentId(), from, whole.nextOffset());
        return whole.startingAt(from, intact == null ? whole.endPosition() : intact.startPosition());
    }

    private static long max(Collection<Long> ids) {
        return ids.stream().mapToLong(id -> id).max().orElse(0);
    }

    /** From the first intact excerpt of a segment between two offsets to the last; null if it has none. */
    private static @Nullable Extent measure(Path replicaDirectory, long id, long from, long nextOffset) {
        QueueFile queue = QueueFile.in(SegmentDirectory.folder(replicaDirectory, id));
        int length = (int) Math.min(Integer.MAX_VALUE, queue.path().toFile().length());
        ExcerptScan scan =
                new ExcerptScan(queue::read, new SparseIndex.Range(0, length), nextOffset, ExcerptScan.WINDOW_BYTES);
        Extent extent = null;
        for (Excerpt excerpt = scan.next(); excerpt != null; excerpt = scan.next()) {
            if (extent == null && excerpt.firstOffset() >= from) {
                extent = Extent.before(id, excerpt).startingAt(excerpt.firstOffset(), scan.start());
            }
            extent = extent == null ? null : extent.endingWith(excerpt, scan.end());
        }
        return extent;
    }
}
