package dev.ordo.storage.log;

import java.util.ArrayList;
import java.util.List;

/**
 * Where a log's offsets are at one moment.
 *
 * @param segments in order, with no gap between them
 * @param patches second copies of ranges that were found damaged, oldest first. Committed records are the same wherever
 *     they come from, so any intact copy will do
 */
record LogContent(List<Segment> segments, List<Segment> patches) {
    /** See {@link ShardLog#read}. */
    List<Excerpt> read(long offset, long endOffset, int maxBytes) {
        Page page = new Page(offset, maxBytes);
        gather(page, endOffset);
        if (page.isEmpty() && offset < endOffset) {
            holdersOf(offset).forEach(holder -> holder.explain(offset));
            gather(page, endOffset); // It may have been the index that was wrong.
            if (page.isEmpty()) {
                throw new DamagedRangeException(
                        offset,
                        damage().stream()
                                .filter(range -> range.contains(offset))
                                .findFirst()
                                .orElse(new OffsetRange(offset, offset + 1)));
            }
        }
        return page.excerpts();
    }

    /** What precedes damage is served. The read that starts at it reports it. */
    private void gather(Page page, long endOffset) {
        for (long offset = -1; !page.isFull() && page.nextOffset() < endOffset && page.nextOffset() > offset; ) {
            offset = page.nextOffset();
            for (Segment holder : holdersOf(offset)) {
                if (page.nextOffset() == offset) {
                    holder.readInto(page, endOffset);
                }
            }
        }
    }

    /** The likeliest to be intact first. */
    private List<Segment> holdersOf(long offset) {
        List<Segment> holders = new ArrayList<>(1);
        for (int i = patches.size() - 1; i >= 0; i--) {
            if (patches.get(i).extent().offsets().contains(offset)) {
                holders.add(patches.get(i));
            }
        }
        int found =
                Sorted.firstAbove(segments.size(), i -> segments.get(i).extent().nextOffset(), offset);
        if (found < segments.size()) {
            holders.add(segments.get(found));
        }
        return holders;
    }

    /** The ranges that are known to have no intact copy here, in order. */
    List<OffsetRange> damage() {
        return segments.stream().flatMap(segment -> damageIn(segment).stream()).toList();
    }

    List<OffsetRange> damageIn(Segment segment) {
        if (segment.gaps().isEmpty()) {
            return List.of();
        }
        List<OffsetRange> patched = patches.stream()
                .flatMap(patch -> patch.extent().offsets().without(patch.gaps()).stream())
                .toList();
        return segment.gaps().stream()
                .flatMap(gap -> gap.without(patched).stream())
                .toList();
    }

    /** Patches first, so that a gap is not taken for mended by a patch that has rotted too. */
    List<Segment> all() {
        List<Segment> all = new ArrayList<>(patches);
        all.addAll(segments);
        return all;
    }

    /** See {@link ShardLog#offsetAt}. */
    long offsetAt(long timestamp, long startOffset, long endOffset) {
        List<Segment> timed =
                segments.stream().filter(segment -> !segment.extent().isHole()).toList();
        int found = timestamp == Long.MIN_VALUE
                ? 0
                : Sorted.firstAbove(timed.size(), i -> timed.get(i).extent().lastTimestamp(), timestamp - 1);
        long offset = found == 0 ? startOffset : timed.get(found - 1).extent().nextOffset();
        long hint = found == timed.size() ? offset : timed.get(found).index().offsetBefore(timestamp);
        // The index is believed only if the record that it points to is indeed older.
        if (hint > offset && hint < endOffset && read(hint, endOffset, 0).get(0).timestamp() < timestamp) {
            offset = hint;
        }
        while (offset < endOffset) {
            for (Excerpt excerpt : read(offset, endOffset, SparseIndex.SPAN_BYTES)) {
                if (excerpt.timestamp() >= timestamp) {
                    return offset;
                }
                offset = excerpt.nextOffset();
            }
        }
        return endOffset;
    }
}
