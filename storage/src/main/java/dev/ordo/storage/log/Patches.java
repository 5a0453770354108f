package dev.ordo.storage.log;

import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.file.ChecksummedFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Segments that hold a peer's copy of ranges that are damaged in the log's own. They have a list of their own, so a repair
 * needs no checkpoint, never holds up an append, and changes no file that holds records. One thread at a time adds to them.
 */
public final class Patches {
    private static final Logger LOG = LoggerFactory.getLogger(Patches.class);

    private final ChecksummedFile file;
    private final Runnable requireOpen;

    /** The patch that is being written. A crash leaves it unlisted, and the next start deletes it. */
    private final SegmentChain draft;

    private volatile List<Segment> listed;

    Patches(Path replicaDirectory, SegmentDirectory directory, List<Extent> extents, Runnable requireOpen) {
        this.file = fileIn(replicaDirectory);
        this.requireOpen = requireOpen;
        draft = new SegmentChain(directory, Manifest.EMPTY);
        listed = extents.stream().map(directory::reopen).toList();
    }

    static ChecksummedFile fileIn(Path replicaDirectory) {
        return new ChecksummedFile(replicaDirectory.resolve("patches"), "OPAT", 1);
    }

    static List<Extent> load(Path replicaDirectory) {
        return fileIn(replicaDirectory)
                .load()
                .map(Manifest::decode)
                .orElse(Manifest.EMPTY)
                .extents();
    }

    /** The patches for a log between two offsets. The others are unlisted for good, since their numbers are used again. */
    static List<Extent> recover(Path replicaDirectory, long startOffset, long nextOffset) {
        List<Extent> kept = List.of();
        try {
            List<Extent> stored = load(replicaDirectory);
            kept = stored.stream()
                    .filter(extent -> extent.nextOffset() > startOffset && extent.firstOffset() < nextOffset)
                    .toList();
            if (kept.equals(stored)) {
                return kept;
            }
        } catch (DamagedDataException e) {
            LOG.warn(
                    "Earlier repairs will be done again, because {} is damaged",
                    fileIn(replicaDirectory).path());
        }
        fileIn(replicaDirectory).store(new Manifest(0, kept).encode());
        return kept;
    }

    List<Segment> segments() {
        return listed;
    }

    /** Adds an excerpt to the draft. It need not follow the one before. */
    public synchronized void append(Excerpt excerpt) {
        requireOpen.run();
        List<Segment> drafted = draft.segments();
        if (!drafted.isEmpty() && drafted.get(drafted.size() - 1).extent().nextOffset() != excerpt.firstOffset()) {
            draft.seal();
        }
        draft.append(excerpt);
    }

    /** Makes the draft durable, and then readable. */
    public synchronized void commit() {
        requireOpen.run();
        if (!draft.segments().isEmpty()) {
            draft.seal();
            List<Segment> longer = new ArrayList<>(listed);
            longer.addAll(draft.segments());
            draft.replace(List.of());
            list(longer);
        }
    }

    /** Deletes the patches that hold only trimmed records. */
    void dropBefore(long offset) {
        Predicate<Segment> trimmed = patch -> patch.extent().nextOffset() <= offset;
        // Asked without the lock, which a repair holds while it waits for disk space.
        if (listed.stream().anyMatch(trimmed)) {
            synchronized (this) {
                List<Segment> before = listed;
                list(before.stream().filter(trimmed.negate()).toList());
                before.stream().filter(trimmed).forEach(patch -> patch.files().delete());
            }
        }
    }

    private void list(List<Segment> patches) {
        file.store(new Mark(() -> 0, 0, patches, false, requireOpen).force());
        listed = patches;
    }

    synchronized void close() {
        draft.seal();
    }
}
