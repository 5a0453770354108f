package dev.ordo.storage.log;

import java.util.ArrayList;
import java.util.List;

/** Non-empty segments with no gap between them, of which only the last can grow. One thread at a time changes it. */
final class SegmentChain {
    private final SegmentDirectory directory;

    /** Replaced, never changed, so that readers and marks need no lock. */
    private volatile List<Segment> segments;

    SegmentChain(SegmentDirectory directory, Manifest manifest) {
        this.directory = directory;
        segments = manifest.extents().stream().map(directory::reopen).toList();
    }

    List<Segment> segments() {
        return segments;
    }

    void append(Excerpt excerpt) {
        if (!segments.isEmpty()) {
            Segment last = segments.get(segments.size() - 1);
            long end = (long) last.extent().endPosition() + excerpt.payload().remaining();
            if (last.files().isWritable() && end < directory.segmentBytes()) {
                if (last.append(excerpt)) {
                    return;
                }
                last.seal();
                last.survey();
            }
            last.seal();
        }
        add(directory.create(excerpt));
    }

    void appendHole(OffsetRange offsets) {
        seal();
        add(directory.createHole(offsets));
    }

    private void add(Segment segment) {
        List<Segment> longer = new ArrayList<>(segments);
        longer.add(segment);
        segments = longer;
    }

    void seal() {
        if (!segments.isEmpty()) {
            segments.get(segments.size() - 1).seal();
        }
    }

    /** Seals the chain and returns the parts of its segments within {@code [from, to)}. */
    List<Segment> sealedWithin(long from, long to) {
        seal();
        return segments.stream()
                .filter(segment ->
                        segment.extent().nextOffset() > from && segment.extent().firstOffset() < to)
                .map(segment -> segment.within(from, to))
                .toList();
    }

    void replace(List<Segment> replacement) {
        segments = replacement;
    }
}
