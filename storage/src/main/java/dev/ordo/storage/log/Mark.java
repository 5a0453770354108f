package dev.ordo.storage.log;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Where a log ended at one moment, which another thread can make durable while appends go on. */
public final class Mark {
    private final LongSupplier startOffset;
    private final long nextOffset;
    private final List<Segment> segments;
    private final boolean evict;
    private final Runnable requireOpen;

    /** Only the last segment can grow, so only its extent is taken now. */
    private final @Nullable Extent lastExtent;

    Mark(LongSupplier startOffset, long nextOffset, List<Segment> segments, boolean evict, Runnable requireOpen) {
        this.startOffset = startOffset;
        this.nextOffset = nextOffset;
        this.segments = segments;
        this.evict = evict;
        this.requireOpen = requireOpen;
        lastExtent =
                segments.isEmpty() ? null : segments.get(segments.size() - 1).extent();
    }

    /**
     * Forces everything up to the mark, and returns the manifest with which {@link ShardLog#open} comes back to it. That
     * leaves out what has been trimmed by now, also since the mark was taken, so forcing it again can list less.
     */
    public byte[] force() {
        long start = Math.min(startOffset.getAsLong(), nextOffset);
        List<Extent> extents = new ArrayList<>(segments.size());
        for (int i = 0; i < segments.size(); i++) {
            Segment segment = segments.get(i);
            Extent extent = lastExtent != null && i == segments.size() - 1 ? lastExtent : segment.extent();
            if (extent.nextOffset() > start) {
                if (!segment.files().force(extent.endPosition(), evict)) {
                    requireOpen.run();
                    segment.survey();
                }
                extents.add(extent);
            }
        }
        requireOpen.run(); // Whoever opened the log since may have cut it before this mark.
        return new Manifest(start, extents).encode();
    }
}
