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
        content = new LogContent(
                segments(manifest.extents()), segments(patches(replicaDirectory)), manifest::startOffset);
    }

    /** The log that {@link ShardLog#open} would find. */
    public static LogInspection asOf(Path replicaDirectory, byte @Nullable [] manifest) {
        return new LogInspection(replicaDirectory, manifest == null ? Manifest.EMPTY : Manifest.decode(manifest));
    }

    /** Whatever the segments hold, for a replica that lost its manifest. What precedes that counts as trimmed. Reads them all. */
    public static LogInspection salvaged(Path replicaDirectory) {
        List<Extent> extents = Salvage.find(replicaDirectory, Long.MAX_VALUE, patches(replicaDirectory), () -> {})
                .extents();
        long start =
                !extents.isEmpty() && extents.get(0).isHole() ? extents.get(0).nextOffset() : 0;
        return new LogInspection(replicaDirectory, new Manifest(start, extents));
    }

    public long startOffset() {
        return manifest.startOffset();
    }

    public long nextOffset() {
        return manifest.nextOffset();
    }

    /** The bytes of the log's records and patches. */
    public long bytes() {
        long trimmed = content.segments().stream()
                .filter(segment -> segment.extent().firstOffset() < startOffset())
                .mapToLong(segment -> Math.max(
                        0,
                        segment.positionBefore(startOffset()) - segment.extent().startPosition()))
                .sum();
        return content.bytes() - trimmed;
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
