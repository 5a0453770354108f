package dev.ordo.client;

import dev.ordo.protocol.RecordCursor;
import dev.ordo.protocol.Span;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** The records of a span from offset {@code from} up to, but not including, {@code to}. */
record Slice(int shard, Span span, long from, long to) {
    int count() {
        return (int) (to - from);
    }

    Iterator<Entry> entries() {
        RecordCursor cursor = new RecordCursor(span);
        cursor.skipTo(from);
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return cursor.offset() + 1 < to;
            }

            @Override
            public Entry next() {
                if (!hasNext() || !cursor.next()) {
                    throw new NoSuchElementException();
                }
                return new Entry(shard, span.timestamp(), cursor);
            }
        };
    }
}
