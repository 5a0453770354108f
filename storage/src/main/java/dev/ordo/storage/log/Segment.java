package dev.ordo.storage.log;

import static dev.ordo.storage.log.ExcerptFormat.MAX_OVERHEAD;

import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.file.Linux;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A range of a log's offsets and the files that hold it. One thread appends, another may free, and any may read. */
final class Segment {
    /** An append that takes longer than this is waiting for disk space. */
    private static final long APPEND_MILLIS = 200;

    private final SegmentFiles files;
    private final Consumer<Damage> watcher;
    private volatile Extent extent;

    /** As of the last survey. */
    private volatile List<OffsetRange> gaps;

    /** Held by a reader that surveys, so that others who want the same wait for its result. */
    private final Object surveying = new Object();

    /** Held for an append, or to end appends. Whoever appends does not wait for it, but goes on in a new segment. */
    private final Semaphore turn = new Semaphore(1);

    /** The bytes before this have been given back to the file system. */
    private volatile int freedPosition;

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

    /** The offsets that are known to be unreadable here, trimmed ones included. */
    List<OffsetRange> gaps() {
        return gaps;
    }

    /** About how much disk space the records take. */
    int bytes() {
        Extent known = extent;
        return known.endPosition() - Math.max(known.startPosition(), freedPosition);
    }

    /** False if the segment takes no more, because it would reach a size, or has been harmed, sealed or trimmed. */
    boolean append(Excerpt excerpt, long maxBytes) {
        if (!turn.tryAcquire()) {
            return false;
        }
        try {
            boolean fits = files.isWritable()
                    && (long) extent.endPosition() + excerpt.payload().remaining() < maxBytes;
            SparseIndex.Range taken = fits ? files.append(excerpt) : null;
            if (taken != null) {
                Extent before = extent.isEmpty() ? extent.startingAt(excerpt.firstOffset(), taken.from()) : extent;
                extent = before.endingWith(excerpt, taken.to());
                return true;
            }
            seal();
            if (fits) {
                survey();
            }
            return false;
        } finally {
            turn.release();
        }
    }

    void seal() {
        files.seal(extent.endPosition());
    }

    /**
     * Ends appends, and frees the records before an offset: the whole segment if it has no others. False if an append is
     * stuck, and nothing was done.
     */
    boolean freeBefore(long offset) {
        if (!awaitTurn()) {
            return false;
        }
        try {
            if (extent.nextOffset() <= offset) {
                files.delete();
                return true;
            }
            // Chronicle stores into pages all over the file that it writes, so only a sealed one can do without some.
            seal();
        } finally {
            turn.release();
        }
        freedPosition = Math.max(freedPosition, positionBefore(offset));
        if (freedPosition > 0 && Files.exists(files.queue().path())) {
            Linux.deallocate(files.queue().path(), 0, freedPosition);
        }
        return true;
    }

    private boolean awaitTurn() {
        try {
            return turn.tryAcquire(APPEND_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Where the excerpt that holds an offset starts, or an earlier one if it is damaged. The index alone is not believed. */
    int positionBefore(long offset) {
        int position = 0;
        ExcerptScan scan = scan(index().spansFrom(offset, 0));
        for (Excerpt excerpt = scan.next(); excerpt != null && excerpt.firstOffset() <= offset; excerpt = scan.next()) {
            position = scan.start();
        }
        return position;
    }

    /** The other way round: the first offset of the excerpt that holds a position, or of an earlier one. */
    long offsetBefore(int position) {
        long offset = extent.firstOffset();
        ExcerptScan scan = scan(index().spanAt(position));
        for (Excerpt excerpt = scan.next(); excerpt != null && scan.start() <= position; excerpt = scan.next()) {
            offset = Math.max(offset, excerpt.firstOffset());
        }
        return offset;
    }

    private ExcerptScan scan(SparseIndex.Range bytes) {
        Extent known = extent;
        return new ExcerptScan(
                files.queue()::read, bytes.endingBy(known.endPosition()), known.nextOffset(), ExcerptScan.WINDOW_BYTES);
    }

    /** The part of this sealed segment within {@code [from, to)}. Both must be boundaries between excerpts. */
    Segment within(long from, long to) {
        Extent part = extent;
        if (from > part.firstOffset()) {
            Page before = excerptEndingAt(from);
            part = part.startingAt(from, before.isEmpty() ? positionBefore(from) : before.endPosition());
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
        Survey survey = Survey.of(extent, freedPosition, source, known);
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
