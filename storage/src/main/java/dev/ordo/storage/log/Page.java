package dev.ordo.storage.log;

import java.util.ArrayList;
import java.util.List;

/** The answer to one read as it is gathered: a first excerpt of any size, then as many as fit a limit on payload. */
final class Page {
    private final List<Excerpt> excerpts = new ArrayList<>();
    private long nextOffset;
    private long room;
    private boolean full;
    private int endPosition;

    Page(long offset, int maxBytes) {
        nextOffset = offset;
        room = maxBytes;
    }

    /** Adds the excerpt that holds the next offset, or closes the page if it does not fit. */
    void offer(Excerpt excerpt) {
        offer(excerpt, 0);
    }

    /** The same, for an excerpt that was read from a file, where it ends at a position. */
    void offer(Excerpt excerpt, int position) {
        if (!isEmpty() && excerpt.payload().remaining() > room) {
            close();
            return;
        }
        excerpts.add(excerpt);
        nextOffset = excerpt.nextOffset();
        endPosition = position;
        room -= excerpt.payload().remaining();
        full = room <= 0;
    }

    void close() {
        full = true;
    }

    boolean isEmpty() {
        return excerpts.isEmpty();
    }

    boolean isFull() {
        return full;
    }

    long nextOffset() {
        return nextOffset;
    }

    long room() {
        return room;
    }

    /** Where the last excerpt ends in its file. */
    int endPosition() {
        return endPosition;
    }

    List<Excerpt> excerpts() {
        return excerpts;
    }
}
