package dev.ordo.broker.recordjson;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A reusable view of part of an array, or of nothing: an absent key or value, which differs from an empty one. */
public final class Slice {
    private byte @Nullable [] array;
    private int offset;
    private int length;

    public void set(byte @Nullable [] bytes) {
        array = bytes;
        offset = 0;
        length = bytes == null ? 0 : bytes.length;
    }

    public void set(byte[] bytes, int from, int count) {
        array = bytes;
        offset = from;
        length = count;
    }

    public void clear() {
        set(null);
    }

    /** Null if absent. */
    public byte @Nullable [] array() {
        return array;
    }

    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    /** A copy that outlives this view, or null if absent. */
    public byte @Nullable [] toArray() {
        return array == null ? null : Arrays.copyOfRange(array, offset, offset + length);
    }
}
