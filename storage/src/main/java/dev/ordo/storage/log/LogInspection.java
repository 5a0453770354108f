package dev.ordo.storage.log;

import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.Finding;
import dev.ordo.storage.file.ChecksummedFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The shard log of a stopped broker. It changes no file. For one thread. */
public final class LogInspection {
    private final Path replicaDirectory;
    private final Manifest manifest;
    private final LogContent content;
    private final List<Path> badIndexes = new ArrayList<>();

    private LogInspection(Path replicaDirectory, Manifest manifest) {
        this.replicaDirectory = replicaDirectory;
        this.manifest = manifest;
        content = new LogContent(segments(manifest.extents()), segments(patches(replicaDirectory)));
    }

    /** The log that {@link ShardLog#open} would find. */
    public static LogInspection asOf(Path replicaDirectory, byte @Nullable [] manifest) {
        return new LogInspection(replicaDirectory, manifest == null ? Manifest.EMPTY : Manifest.decode(manifest));
    }

    /** Whatever the segments hold, for a replica that lost its manifest. Reads them all. */
    public static LogInspection salvaged(Path replicaDirectory) {
        return new LogInspection(
                replicaDirectory, Salvage.find(replicaDirectory, Long.MAX_VALUE, patches(replicaDirectory), () -> {}));
    }

    public long startOffset() {
        return manifest.startOffset();
    }

    public long nextOffset() {
        return manifest.nextOffset();
    }

    /** The bytes of the log's segments and patches. */
    public long bytes() {
        return content.all().stream()
                .mapToLong(segment -> segment.extent().endPosition())
                .sum();
    }

    /** As {@link ShardLog#read}. */
    public List<Excerpt> read(long offset, int maxBytes) {
        return content.read(offset, nextOffset(), maxBytes);
    }

    /** Checks every checksum. A range that was repaired is no finding, though its first copy is still damaged. */
    public void verify(Consumer<Finding> findings) {
        for (ChecksummedFile list : List.of(Patches.fileIn(replicaDirectory), Staging.fileIn(replicaDirectory))) {
            try {
                list.load();
            } catch (DamagedDataException e) {
                findings.accept(Finding.failsChecksum(list.path()));
            }
        }
        badIndexes.clear();
        content.all().forEach(Segment::survey);
        badIndexes.forEach(index -> findings.accept(new Finding(index, null, "damaged, or of another segment")));
        for (Segment segment : content.segments()) {
            for (OffsetRange range : content.damageIn(segment)) {
                findings.accept(new Finding(segment.files().queue().path(), range, "damaged or missing"));
            }
        }
    }

    private static List<Extent> patches(Path replicaDirectory) {
        try {
            return Patches.load(replicaDirectory);
        } catch (DamagedDataException e) {
            return List.of();
        }
    }

    private List<Segment> segments(List<Extent> extents) {
        return extents.stream().map(this::segment).toList();
    }

    private Segment segment(Extent extent) {
        SegmentFiles files = SegmentFiles.readOnly(SegmentDirectory.folder(replicaDirectory, extent.segmentId()));
        return new Segment(files, extent, damage -> {
            if (damage == Damage.INDEX) {
                badIndexes.add(files.indexPath());
            }
        });
    }
}
