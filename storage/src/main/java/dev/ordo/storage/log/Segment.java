package dev.ordo.storage.log;

import static dev.ordo.storage.log.ExcerptFormat.MAX_OVERHEAD;

import dev.ordo.storage.DamagedDataException;
import java.util.List;
import java.util.function.Consumer;

/** A range of a log's offsets and the files that hold it. One thread appends; any may read. */
final class Segment {
    private final SegmentFiles files;
    private final Consumer<Damage> watcher;
    private volatile Extent extent;

    /** As of the last survey. */
    private volatile List<OffsetRange> gaps;

    /** Held by a reader that surveys, so that others who want the same wait for its result. */
    private final Object surveying = new Object();

    Segment(SegmentFiles files, Extent extent, Consumer<Damage> watcher) {
        this.files = files;
        this.extent = extent;
        this.watcher = watcher;
        gaps = extent.isHole() ? List.of(extent.offsets()) : List.of();
    }

    SegmentFiles files() {
        return files;
    }

    Extent extent() {
        return extent;
    }

    /** The offsets that are known to be unreadable here. */
    List<OffsetRange> gaps() {
        return gaps;
    }

    /** False if the file has been harmed so that it can take no more. */
    boolean append(Excerpt excerpt) {
        int end = files.append(excerpt);
        if (end != SegmentWriter.HARMED) {
            extent = extent.endingWith(excerpt, end);
        }
        return end != SegmentWriter.HARMED;
    }

    void seal() {
        files.seal(extent.endPosition());
    }

    /** The part of this sealed segment within {@code [from, to)}. Both must be boundaries between excerpts. */
    Segment within(long from, long to) {
        Extent part = extent;
        if (from > part.firstOffset()) {
            excerptEndingAt(from);
            part = part.startingAt(from);
        }
        if (to < part.nextOffset()) {
            Page last = excerptEndingAt(to);
            part = last.isEmpty()
                    ? part.endingAt(to)
                    : part.endingWith(last.excerpts().get(0), last.endPosition());
        }
        return part.equals(extent) ? this : new Segment(files, part, watcher);
    }

    /** Empty if that excerpt is damaged. */
    private Page excerptEndingAt(long offset) {
        Page page = new Page(offset - 1, 0);
        readInto(page, offset);
        if (!page.isEmpty() && page.nextOffset() != offset) {
            throw new IllegalArgumentException("offset " + offset + " is inside an excerpt");
        }
        return page;
    }

    /** Adds excerpts to a page until it is full, or reaches an offset, damage or the end of this segment. */
    void readInto(Page page, long endOffset) {
        Extent known = extent;
        long end = Math.min(endOffset, known.nextOffset());
        SparseIndex index = index();
        for (long offset = -1; !page.isFull() && page.nextOffset() < end && page.nextOffset() > offset; ) {
            offset = page.nextOffset();
            SparseIndex.Range spans = index.spansFrom(offset, page.room()).endingBy(known.endPosition());
            // Only a single excerpt makes a range this large. Do not read it just to find that it does not fit.
            if (!page.isEmpty() && spans.bytes() - MAX_OVERHEAD > Math.max(page.room(), SparseIndex.SPAN_BYTES)) {
                page.close();
                return;
            }
            int windowBytes = (int) Math.max(page.room(), ExcerptScan.WINDOW_BYTES);
            fill(page, new ExcerptScan(files.queue()::read, spans, known.nextOffset(), windowBytes), end);
        }
    }

    private static void fill(Page page, ExcerptScan scan, long endOffset) {
        while (!page.isFull() && page.nextOffset() < endOffset) {
            Excerpt excerpt = scan.next();
            if (excerpt == null || excerpt.firstOffset() > page.nextOffset()) {
                return;
            }
            if (excerpt.nextOffset() > page.nextOffset()) {
                page.offer(excerpt, scan.end());
            }
        }
    }

    SparseIndex index() {
        SparseIndex index = files.indexInMemory();
        if (index != null) {
            return index;
        }
        synchronized (surveying) {
            try {
                index = files.indexInMemory();
                index = index != null ? index : files.loadIndex();
            } catch (DamagedDataException e) {
                index = null; // The survey meets it again, and reports it.
            }
            return index != null ? index : survey().index();
        }
    }

    /** Finds out why an offset could not be read, unless that is known. */
    void explain(long offset) {
        synchronized (surveying) {
            if (gaps.stream().noneMatch(gap -> gap.contains(offset))) {
                survey();
            }
        }
    }

    Survey survey() {
        return survey(files.queue()::read);
    }

    /** Reads the whole segment, notes its gaps, and replaces its index if that is of no use. */
    Survey survey(ExcerptScan.Source source) {
        // Asked before the extent is taken, or an index could be saved that lacks the last appends.
        boolean sealed = !files.isWritable();
        SparseIndex known = null;
        boolean rotten = false;
        try {
            known = files.loadIndex();
        } catch (DamagedDataException e) {
            rotten = true;
        }
        Survey survey = Survey.of(extent, source, known);
        gaps = survey.gaps();
        if (sealed && !survey.confirmsIndex()) {
            files.replaceIndex(survey.index());
            // Having no index is no damage: a segment that a crash caught open has none.
            if (rotten || known != null) {
                watcher.accept(Damage.INDEX);
            }
        }
        if (!survey.gaps().isEmpty()) {
            watcher.accept(Damage.RECORDS);
        }
        return survey;
    }
}
