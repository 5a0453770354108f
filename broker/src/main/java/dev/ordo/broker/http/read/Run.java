package dev.ordo.broker.http.read;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;

/** Consecutive records of one log, printed, each with its separator. Any range of them can be cut out. Immutable. */
final class Run {
    private final long firstOffset;
    private final long nextOffset;
    private final byte[] json;
    private final int[] bounds;
    private final int firstBound;

    /** The first record lies between {@code bounds[firstBound]} and the bound after it, and so on. */
    Run(long firstOffset, long nextOffset, byte[] json, int[] bounds, int firstBound) {
        this.firstOffset = firstOffset;
        this.nextOffset = nextOffset;
        this.json = json;
        this.bounds = bounds;
        this.firstBound = firstBound;
    }

    long firstOffset() {
        return firstOffset;
    }

    long nextOffset() {
        return nextOffset;
    }

    int bytes(long from, long to) {
        return position(to) - position(from);
    }

    ByteBuf cut(long from, long to) {
        return Unpooled.wrappedBuffer(json, position(from), bytes(from, to));
    }

    private int position(long offset) {
        return bounds[firstBound + (int) (offset - firstOffset)];
    }
}
