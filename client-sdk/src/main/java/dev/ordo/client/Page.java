package dev.ordo.client;

import dev.ordo.protocol.GroupCall;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** What one poll of a {@link Reader} or a {@link Consumer} returned, each shard's records in their order. They are decoded as they are iterated. */
public final class Page implements Iterable<Entry> {
    static final Page EMPTY = new Page(List.of());

    private final List<Slice> slices;
    private final GroupCall.@Nullable Commit commit;

    Page(List<Slice> slices) {
        this(slices, null);
    }

    private Page(List<Slice> slices, GroupCall.@Nullable Commit commit) {
        this.slices = slices;
        this.commit = commit;
    }

    Page committing(GroupCall.Commit upToItsEnd) {
        return new Page(slices, upToItsEnd);
    }

    /** Null unless a consumer polled it. */
    GroupCall.@Nullable Commit commit() {
        return commit;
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
