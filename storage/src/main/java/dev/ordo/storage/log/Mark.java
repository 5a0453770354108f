package dev.ordo.storage.log;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A log as it was at one moment, which another thread can make durable while appends go on. */
public final class Mark {
    private final long startOffset;
    private final List<Segment> segments;
    private final boolean evict;
    private final Runnable requireOpen;

    /** Only the last segment can grow, so only its extent is taken now. */
    private final @Nullable Extent lastExtent;

    Mark(long startOffset, List<Segment> segments, boolean evict, Runnable requireOpen) {
        this.startOffset = startOffset;
        this.segments = segments;
        this.evict = evict;
        this.requireOpen = requireOpen;
        lastExtent =
                segments.isEmpty() ? null : segments.get(segments.size() - 1).extent();
    }

    /** Forces everything up to the mark, and returns the manifest with which {@link ShardLog#open} comes back to it. */
    public byte[] force() {
        List<Extent> extents = new ArrayList<>(segments.size());
        for (Segment segment : segments) {
            Extent extent = lastExtent != null && extents.size() == segments.size() - 1 ? lastExtent : segment.extent();
            if (!segment.files().force(extent.endPosition(), evict)) {
                requireOpen.run();
                segment.survey();
            }
            extents.add(extent);
        }
        requireOpen.run(); // Whoever opened the log since may have cut it before this mark.
        return new Manifest(startOffset, extents).encode();
    }
}
