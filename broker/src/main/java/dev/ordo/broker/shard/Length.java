package dev.ordo.broker.shard;

import io.netty.buffer.ByteBuf;

/** All that a shard has ever taken, trimmed or not, as of the end of one entry. The bytes are those of its batches. */
public record Length(long records, long bytes) {
    public static final Length ZERO = new Length(0, 0);

    public static Length readFrom(ByteBuf in) {
        return new Length(in.readLong(), in.readLong());
    }

    public void writeTo(ByteBuf out) {
        out.writeLong(records).writeLong(bytes);
    }

    /** The later of two lengths of one shard. */
    public Length max(Length other) {
        return other.records > records ? other : this;
    }
}
