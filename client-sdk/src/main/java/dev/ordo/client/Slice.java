package dev.ordo.client;

import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RecordBatch;
import dev.ordo.protocol.RecordCursor;
import dev.ordo.protocol.Span;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** The records of a span from offset {@code from} up to, but not including, {@code to}. */
record Slice(int shard, Span span, long from, long to) {
    /** @param bytes what its batches weigh, decompressed */
    record Sized(Slice slice, long bytes) {}

    /** The start of this slice, in whole batches, until they weigh this much. A small span can expand to a great deal. */
    Sized upTo(long maxBytes) {
        ByteBuffer batches = span.batches();
        long end = span.firstOffset();
        long bytes = 0;
        for (int at = batches.position(); end < to && bytes < maxBytes; at += RecordBatch.size(batches, at)) {
            end += RecordBatch.count(batches, at);
            bytes += end > from ? expandedSize(at) : 0;
        }
        return new Sized(new Slice(shard, span, from, Math.min(end, to)), bytes);
    }

    int count() {
        return (int) (to - from);
    }

    Iterator<Entry> entries() {
        RecordCursor cursor = new RecordCursor(span);
        OrdoException.typed(() -> {
            cursor.skipTo(from);
            return cursor;
        });
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return cursor.offset() + 1 < to;
            }

            @Override
            public Entry next() {
                if (!hasNext() || !advance(cursor)) {
                    throw new NoSuchElementException();
                }
                return new Entry(shard, span.timestamp(), cursor);
            }
        };
    }

    private int expandedSize(int at) {
        return OrdoException.typed(() -> RecordBatch.expandedSize(span.batches(), at));
    }

    /** It fails if this JVM cannot load a batch's codec. */
    private static boolean advance(RecordCursor cursor) {
        try {
            return cursor.next();
        } catch (ProblemException e) {
            throw OrdoException.of(e.problem());
        }
    }
}
