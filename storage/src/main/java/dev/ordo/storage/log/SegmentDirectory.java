package dev.ordo.storage.log;

import dev.ordo.storage.file.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/**
 * The folder that holds a replica's segments, live and staged alike. Only manifests say which is which, so adopting a
 * staged segment moves no file, and a crash cannot catch one half way.
 */
final class SegmentDirectory {
    private final Path path;
    private final long segmentBytes;
    private final AtomicLong lastId;

    /** Opens the folder and deletes every segment in it but these. */
    SegmentDirectory(Path replicaDirectory, ShardLogOptions options, List<Extent> kept) {
        path = replicaDirectory.resolve("segments");
        segmentBytes = options.segmentBytes();
        lastId = new AtomicLong(kept.stream().mapToLong(Extent::segmentId).max().orElse(0));
        Set<String> keptNames =
                kept.stream().map(extent -> name(extent.segmentId())).collect(Collectors.toSet());
        Disk.list(path).stream()
                .filter(name -> !keptNames.contains(name))
                .forEach(name -> Disk.deleteTree(path.resolve(name)));
    }

    long segmentBytes() {
        return segmentBytes;
    }

    Segment reopen(Extent extent) {
        return new Segment(SegmentFiles.reopen(path.resolve(name(extent.segmentId())), extent.endPosition()), extent);
    }

    /** A new segment that starts with an excerpt. If that cannot be written, no segment is left behind. */
    Segment create(Excerpt first) {
        Disk.createDirectories(path);
        long id = lastId.incrementAndGet();
        Segment segment = new Segment(
                SegmentFiles.create(path.resolve(name(id)), segmentBytes),
                new Extent(id, first.firstOffset(), first.firstOffset(), 0, first.timestamp()));
        try {
            segment.append(first);
        } catch (RuntimeException e) {
            segment.seal();
            segment.files().delete();
            throw e;
        }
        return segment;
    }

    private static String name(long id) {
        return String.format(Locale.ROOT, "%010d", id);
    }
}
