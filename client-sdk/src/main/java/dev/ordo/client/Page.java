package dev.ordo.client;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.StreamSupport;

/** What one {@link Reader#poll} returned, each shard's records in their order. They are decoded as they are iterated. */
public final class Page implements Iterable<Entry> {
    private final List<Slice> slices;

    Page(List<Slice> slices) {
        this.slices = slices;
    }

    /** How many records it has. */
    public int size() {
        return slices.stream().mapToInt(Slice::count).sum();
    }

    /** Whether none came in time. */
    public boolean isEmpty() {
        return slices.isEmpty();
    }

    /** All of its records, decoded at once. */
    public List<Entry> entries() {
        return StreamSupport.stream(spliterator(), false).toList();
    }

    @Override
    public Iterator<Entry> iterator() {
        Iterator<Slice> rest = slices.iterator();
        return new Iterator<>() {
            private Iterator<Entry> current = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                return current.hasNext() || rest.hasNext();
            }

            @Override
            public Entry next() {
                if (!current.hasNext()) {
                    current = rest.next().entries();
                }
                return current.next();
            }
        };
    }
}
