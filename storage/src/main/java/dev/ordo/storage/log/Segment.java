package dev.ordo.storage.log;

import static dev.ordo.storage.log.ExcerptFormat.MAX_OVERHEAD;
import static dev.ordo.storage.log.ExcerptFormat.WORD_BYTES;

import dev.ordo.storage.DamagedDataException;
import java.nio.ByteBuffer;

/** A range of a log's offsets and the files that hold it. One thread appends; any may read. */
final class Segment {
    private final SegmentFiles files;
    private volatile Extent extent;

    Segment(SegmentFiles files, Extent extent) {
        this.files = files;
        this.extent = extent;
    }

    SegmentFiles files() {
        return files;
    }

    Extent extent() {
        return extent;
    }

    void append(Excerpt excerpt) {
        extent = extent.endingWith(excerpt, files.append(excerpt));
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
            part = part.endingWith(last.excerpts().get(0), last.endPosition());
        }
        return new Segment(files, part);
    }

    private Page excerptEndingAt(long offset) {
        Page page = new Page(offset - 1, 0);
        readInto(page, offset);
        if (page.nextOffset() != offset) {
            throw new IllegalArgumentException("offset " + offset + " is inside an excerpt");
        }
        return page;
    }

    /** Adds excerpts to a page until it is full, or reaches an offset or the end of this segment. */
    void readInto(Page page, long endOffset) {
        Extent known = extent;
        long end = Math.min(endOffset, known.nextOffset());
        SparseIndex index = files.index();
        while (!page.isFull() && page.nextOffset() < end) {
            long offset = page.nextOffset();
            SparseIndex.Range spans = index.spansFrom(offset, page.room());
            // Only a single excerpt makes a range this large. Do not read it just to find that it does not fit.
            if (!page.isEmpty() && spans.bytes() - MAX_OVERHEAD > Math.max(page.room(), SparseIndex.SPAN_BYTES)) {
                page.close();
                return;
            }
            int to = Math.max(spans.from(), Math.min(spans.to(), known.endPosition()));
            parse(files.queue().read(spans.from(), to), spans.from(), page, end);
            if (page.isEmpty()) {
                throw new DamagedDataException(
                        "offset %d is damaged in %s, which holds offsets %d to %d: copy it from another replica"
                                .formatted(offset, files.queue().path(), known.firstOffset(), known.nextOffset() - 1));
            }
            if (page.nextOffset() == offset) {
                page.close(); // What precedes damage is served. The read that starts at it reports it.
            }
        }
    }

    /** Adds excerpts for as long as they are intact and continue the page. */
    private static void parse(ByteBuffer bytes, int filePosition, Page page, long endOffset) {
        int position = 0;
        while (!page.isFull() && page.nextOffset() < endOffset && position + WORD_BYTES <= bytes.limit()) {
            int word = ExcerptFormat.word(bytes, position);
            int bodyStart = position + WORD_BYTES;
            if (!ExcerptFormat.isDocument(word) || ExcerptFormat.bodyBytes(word) > bytes.limit() - bodyStart) {
                return;
            }
            ByteBuffer body = bytes.slice(bodyStart, ExcerptFormat.bodyBytes(word));
            position = ExcerptFormat.aligned(bodyStart + body.limit());
            if (!ExcerptFormat.isMetadata(word) && !ExcerptFormat.endsBy(body, page.nextOffset())) {
                Excerpt excerpt = ExcerptFormat.parse(body);
                if (excerpt != null && excerpt.firstOffset() <= page.nextOffset()) {
                    page.offer(excerpt, filePosition + position);
                }
            }
        }
    }
}
