package dev.ordo.storage.log;

import dev.ordo.storage.file.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The folder that holds a replica's segments: live ones, staged ones and patches alike. Only manifests say which is which,
 * so adopting a staged segment moves no file, and a crash cannot catch one half way.
 */
final class SegmentDirectory {
    private static final String NAME = "segments";

    private final Path replicaDirectory;
    private final long segmentBytes;
    private final AtomicLong lastId;
    private final Consumer<Damage> watcher;

    /** Opens the folder and deletes every segment in it but these. */
    SegmentDirectory(Path replicaDirectory, ShardLogOptions options, List<Extent> kept, Consumer<Damage> watcher) {
        this.replicaDirectory = replicaDirectory;
        this.watcher = watcher;
        segmentBytes = options.segmentBytes();
        lastId = new AtomicLong(kept.stream().mapToLong(Extent::segmentId).max().orElse(0));
        Set<Path> keptFolders = kept.stream()
                .map(extent -> folder(replicaDirectory, extent.segmentId()))
                .collect(Collectors.toSet());
        Path path = replicaDirectory.resolve(NAME);
        Disk.list(path).stream()
                .map(path::resolve)
                .filter(folder -> !keptFolders.contains(folder))
                .forEach(Disk::deleteTree);
    }

    static Path folder(Path replicaDirectory, long id) {
        return replicaDirectory.resolve(NAME).resolve(String.format(Locale.ROOT, "%010d", id));
    }

    static List<Long> idsIn(Path replicaDirectory) {
        return Disk.list(replicaDirectory.resolve(NAME)).stream()
                .filter(name -> name.matches("[0-9]{10}"))
                .map(Long::valueOf)
                .toList();
    }

    long segmentBytes() {
        return segmentBytes;
    }

    Segment reopen(Extent extent) {
        Path folder = folder(replicaDirectory, extent.segmentId());
        return new Segment(SegmentFiles.reopen(folder, extent.endPosition()), extent, watcher);
    }

    Segment createHole(OffsetRange offsets) {
        return reopen(Extent.hole(lastId.incrementAndGet(), offsets));
    }

    /** A new segment that starts with an excerpt. If that cannot be written, no segment is left behind. */
    Segment create(Excerpt first) {
        long id = lastId.incrementAndGet();
        Path folder = folder(replicaDirectory, id);
        Disk.createDirectories(Disk.parent(folder));
        Segment segment = new Segment(SegmentFiles.create(folder, segmentBytes), Extent.before(id, first), watcher);
        try {
            if (!segment.append(first, Long.MAX_VALUE)) {
                throw new IllegalStateException("the new segment " + folder + " cannot be written");
            }
        } catch (RuntimeException e) {
            segment.files().delete();
            throw e;
        }
        return segment;
    }
}
