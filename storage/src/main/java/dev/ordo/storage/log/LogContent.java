package dev.ordo.storage.log;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Where a log's offsets are at one moment.
 *
 * @param segments in order, with no gap between them
 * @param patches second copies of ranges that were found damaged, oldest first. Committed records are the same wherever
 *     they come from, so any intact copy will do
 * @param startOffset asked anew each time: a trim can take files away under a read, and that is no damage
 */
record LogContent(List<Segment> segments, List<Segment> patches, LongSupplier startOffset) {
    /** See {@link ShardLog#read}. */
    List<Excerpt> read(long offset, long endOffset, int maxBytes) {
        requireKept(offset);
        Page page = new Page(offset, maxBytes);
        gather(page, endOffset);
        if (page.isEmpty() && offset < endOffset) {
            requireKept(offset);
            holdersOf(offset).forEach(holder -> holder.explain(offset));
            gather(page, endOffset); // It may have been the index that was wrong.
            if (page.isEmpty()) {
                OffsetRange damaged = damage().stream()
                        .filter(range -> range.contains(offset))
                        .findFirst()
                        .orElse(new OffsetRange(offset, offset + 1));
                requireKept(offset);
                throw new DamagedRangeException(offset, damaged);
            }
        }
        return page.excerpts();
    }

    private void requireKept(long offset) {
        long start = startOffset.getAsLong();
        if (offset < start) {
            throw new TrimmedException(offset, start);
        }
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
                .flatMap(gap -> gap.from(startOffset.getAsLong()).stream())
                .flatMap(gap -> gap.without(patched).stream())
                .toList();
    }

    /** Patches first, so that a gap is not taken for mended by a patch that has rotted too. */
    List<Segment> all() {
        List<Segment> all = new ArrayList<>(patches);
        all.addAll(segments);
        return all;
    }

    long bytes() {
        return all().stream().mapToLong(Segment::bytes).sum();
    }

    /** See {@link ShardLog#offsetKeeping}. */
    long offsetKeeping(long bytes) {
        long start = startOffset.getAsLong();
        long left = bytes;
        for (int i = segments.size() - 1; i >= 0 && segments.get(i).extent().nextOffset() > start; i--) {
            Extent extent = segments.get(i).extent();
            int size = extent.endPosition() - extent.startPosition();
            if (size >= left) {
                return Math.max(start, segments.get(i).offsetBefore((int) (extent.endPosition() - left)));
            }
            left -= size;
        }
        return start;
    }

    /** See {@link ShardLog#offsetAt}. */
    long offsetAt(long timestamp, long endOffset) {
        List<Segment> timed =
                segments.stream().filter(segment -> !segment.extent().isHole()).toList();
        int found = timestamp == Long.MIN_VALUE
                ? 0
                : Sorted.firstAbove(timed.size(), i -> timed.get(i).extent().lastTimestamp(), timestamp - 1);
        long offset = Math.max(
                startOffset.getAsLong(),
                found == 0 ? 0 : timed.get(found - 1).extent().nextOffset());
        long hint = found == timed.size() ? offset : timed.get(found).index().offsetBefore(timestamp);
        // The index is believed only if the record that it points to is indeed older.
        return skipOlder(
                timestamp, hint > offset && hint < endOffset && isOlder(hint, timestamp) ? hint : offset, endOffset);
    }

    private boolean isOlder(long offset, long timestamp) {
        Page page = new Page(offset, 0);
        gather(page, offset + 1);
        return !page.isEmpty() && page.excerpts().get(0).timestamp() < timestamp;
    }

    /** Damage is passed if an older record follows it. Otherwise the answer may lie within it. */
    private long skipOlder(long timestamp, long from, long endOffset) {
        DamagedRangeException doubt = null;
        long offset = from;
        for (boolean older = true; older && offset < endOffset; ) {
            try {
                for (Excerpt excerpt : read(offset, endOffset, SparseIndex.SPAN_BYTES)) {
                    older = excerpt.timestamp() < timestamp;
                    if (older) {
                        offset = excerpt.nextOffset();
                        doubt = null;
                    }
                }
            } catch (DamagedRangeException e) {
                doubt = doubt == null ? e : doubt;
                offset = e.range().end();
            } catch (TrimmedException e) {
                doubt = null;
                offset = e.startOffset();
            }
        }
        if (doubt != null) {
            throw doubt;
        }
        return offset;
    }
}
