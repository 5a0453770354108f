package dev.ordo.storage.log;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Non-empty segments with no gap after the log's start, of which only the last can grow. One thread at a time changes its
 * end, and another may free its beginning.
 */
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
        Segment last = last();
        if (last == null || !last.append(excerpt, directory.segmentBytes())) {
            add(List.of(directory.create(excerpt)));
        }
    }

    void appendHole(OffsetRange offsets) {
        seal();
        add(List.of(directory.createHole(offsets)));
    }

    /** The chain must be sealed. */
    synchronized void add(List<Segment> more) {
        List<Segment> longer = new ArrayList<>(segments);
        longer.addAll(more);
        segments = longer;
    }

    void seal() {
        Segment last = last();
        if (last != null) {
            last.seal();
        }
    }

    private @Nullable Segment last() {
        List<Segment> known = segments;
        return known.isEmpty() ? null : known.get(known.size() - 1);
    }

    /** Frees the records before an offset, and says whether it got through them. */
    boolean freeBefore(long offset) {
        boolean done = true;
        List<Segment> deleted = new ArrayList<>();
        for (Segment segment : segments) {
            if (done && segment.extent().firstOffset() < offset) {
                done = segment.freeBefore(offset);
                if (done && segment.extent().nextOffset() <= offset) {
                    deleted.add(segment);
                }
            }
        }
        remove(Set.copyOf(deleted));
        return done;
    }

    private synchronized void remove(Set<Segment> deleted) {
        segments =
                segments.stream().filter(segment -> !deleted.contains(segment)).toList();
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

    synchronized void replace(List<Segment> replacement) {
        segments = replacement;
    }
}
