package dev.ordo.client;

import dev.ordo.protocol.Problem;

/** A reader was asked to start past the end of the log. */
public final class OffsetBeyondTail extends OrdoException {
    OffsetBeyondTail(Problem problem) {
        super(problem);
    }

    /** The offset that the next record will get. */
    public long nextOffset() {
        return number("next_offset");
    }
}
