package dev.ordo.storage.log;

/** A read asked for records that a trim has dropped, perhaps while the read was under way. */
public final class TrimmedException extends RuntimeException {
    private final long startOffset;

    TrimmedException(long offset, long startOffset) {
        super("offset " + offset + " is before the log's start, " + startOffset, null, false, false);
        this.startOffset = startOffset;
    }

    public long startOffset() {
        return startOffset;
    }
}
