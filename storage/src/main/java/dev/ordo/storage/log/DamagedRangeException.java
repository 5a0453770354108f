package dev.ordo.storage.log;

import dev.ordo.storage.DamagedDataException;

/** A read met records that this replica cannot supply. A read at the end of the range can go on. */
public final class DamagedRangeException extends DamagedDataException {
    private final long offset;
    private final transient OffsetRange range;

    DamagedRangeException(long offset, OffsetRange range) {
        super("offset %d cannot be read, because of damage to %s".formatted(offset, range));
        this.offset = offset;
        this.range = range;
    }

    /** Where the read stopped. */
    public long offset() {
        return offset;
    }

    public OffsetRange range() {
        return range;
    }
}
