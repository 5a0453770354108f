package dev.ordo.storage.log;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What reading all of a segment showed.
 *
 * @param gaps the offsets that it should hold and does not
 * @param index finds every intact excerpt
 * @param confirmsIndex whether the index that the segment had does so too
 */
record Survey(List<OffsetRange> gaps, SparseIndex index, boolean confirmsIndex) {
    static Survey of(Extent extent, int fromPosition, ExcerptScan.Source source, @Nullable SparseIndex known) {
        ExcerptScan scan = new ExcerptScan(
                source,
                new SparseIndex.Range(fromPosition, extent.endPosition()),
                extent.nextOffset(),
                ExcerptScan.WINDOW_BYTES);
        List<OffsetRange> gaps = new ArrayList<>();
        SparseIndex index = new SparseIndex();
        boolean confirms = known != null;
        long next = extent.firstOffset();
        for (Excerpt excerpt = scan.next(); excerpt != null; excerpt = scan.next()) {
            if (excerpt.nextOffset() > next) {
                if (excerpt.firstOffset() > next) {
                    gaps.add(new OffsetRange(next, excerpt.firstOffset()));
                }
                next = excerpt.nextOffset();
                confirms = confirms && known != null && known.finds(excerpt, scan.start(), scan.end());
            }
            index.add(excerpt, scan.start(), scan.end());
        }
        if (next < extent.nextOffset()) {
            gaps.add(new OffsetRange(next, extent.nextOffset()));
        }
        return new Survey(List.copyOf(gaps), index, confirms);
    }
}
