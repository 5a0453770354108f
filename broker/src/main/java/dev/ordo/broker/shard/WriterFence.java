package dev.ordo.broker.shard;

import io.netty.buffer.ByteBuf;

/** Which writer may append to a log. */
final class WriterFence {
    static final long NO_FENCE = 0;

    /** Outlives a lift, so that no epoch is given out twice. */
    private long highestEpoch = NO_FENCE;

    private boolean up;

    /** The epoch in force. */
    long epoch() {
        return up ? highestEpoch : NO_FENCE;
    }

    void raise() {
        highestEpoch++;
        up = true;
    }

    void lift() {
        up = false;
    }

    void writeTo(ByteBuf out) {
        out.writeLong(highestEpoch).writeBoolean(up);
    }

    void readFrom(ByteBuf in) {
        highestEpoch = in.readLong();
        up = in.readBoolean();
    }
}
