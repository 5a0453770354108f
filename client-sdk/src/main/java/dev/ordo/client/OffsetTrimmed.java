package dev.ordo.client;

import dev.ordo.protocol.Problem;

/** The records that a reader wants are no longer kept. */
public final class OffsetTrimmed extends OrdoException {
    OffsetTrimmed(Problem problem) {
        super(problem);
    }

    /** The shard whose records are gone. Zero on a global topic. */
    public int shard() {
        return (int) number("shard");
    }

    /** The first offset that can still be read. */
    public long startOffset() {
        return number("start_offset");
    }
}
