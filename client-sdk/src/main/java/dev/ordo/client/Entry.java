package dev.ordo.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.protocol.Header;
import dev.ordo.protocol.RecordCursor;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record that was read. Its key and value stay in the buffer in which they arrived until they are asked for, so an
 * entry that is kept holds on to its neighbours too: keep {@link #value()} instead.
 */
public final class Entry {
    private final int shard;
    private final long offset;
    private final long timestamp;
    private final byte[] array;
    private final int keyOffset;
    private final int keyLength;
    private final int valueOffset;
    private final int valueLength;
    private final List<Header> headers;

    Entry(int shard, long timestamp, RecordCursor record) {
        this.shard = shard;
        this.timestamp = timestamp;
        offset = record.offset();
        array = record.array();
        keyOffset = record.keyOffset();
        keyLength = record.keyLength();
        valueOffset = record.valueOffset();
        valueLength = record.valueLength();
        headers = record.headers();
    }

    /** Zero on a global topic. */
    public int shard() {
        return shard;
    }

    /** Its place in its log. Offsets start at 0, have no gaps and never change. */
    public long offset() {
        return offset;
    }

    /** The broker's time, in epoch milliseconds. It never goes back within a log. */
    public long timestamp() {
        return timestamp;
    }

    /** A copy of the key. */
    public byte @Nullable [] key() {
        return copy(keyOffset, keyLength);
    }

    /** A copy of the value. */
    public byte @Nullable [] value() {
        return copy(valueOffset, valueLength);
    }

    /** The key as UTF-8, with U+FFFD for any bytes that are not. */
    public @Nullable String keyAsString() {
        return text(keyOffset, keyLength);
    }

    /** The value as UTF-8, with U+FFFD for any bytes that are not. */
    public @Nullable String valueAsString() {
        return text(valueOffset, valueLength);
    }

    /** A read-only view of the key, with no copy. */
    public @Nullable ByteBuffer keyBuffer() {
        return view(keyOffset, keyLength);
    }

    /** A read-only view of the value, with no copy. */
    public @Nullable ByteBuffer valueBuffer() {
        return view(valueOffset, valueLength);
    }

    /** The key's length in bytes, or -1 if there is no key. */
    public int keyLength() {
        return keyLength;
    }

    /** The value's length in bytes, or -1 if there is no value. */
    public int valueLength() {
        return valueLength;
    }

    /** Copies the key, if there is one, to an index of an array that has room for it. */
    public void copyKeyTo(byte[] target, int at) {
        System.arraycopy(array, keyOffset, target, at, Math.max(keyLength, 0));
    }

    /** Copies the value, if there is one, to an index of an array that has room for it. */
    public void copyValueTo(byte[] target, int at) {
        System.arraycopy(array, valueOffset, target, at, Math.max(valueLength, 0));
    }

    /** The headers, in the order in which they were written. */
    public List<Header> headers() {
        return headers;
    }

    @Override
    public String toString() {
        return "Entry[shard=%d, offset=%d, key=%s, value=%s]".formatted(shard, offset, keyAsString(), valueAsString());
    }

    private byte @Nullable [] copy(int from, int length) {
        return length < 0 ? null : Arrays.copyOfRange(array, from, from + length);
    }

    private @Nullable String text(int from, int length) {
        return length < 0 ? null : new String(array, from, length, UTF_8);
    }

    private @Nullable ByteBuffer view(int from, int length) {
        return length < 0 ? null : ByteBuffer.wrap(array).slice(from, length).asReadOnlyBuffer();
    }
}
