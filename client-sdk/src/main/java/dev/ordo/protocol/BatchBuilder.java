package dev.ordo.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes records straight into the array that will be their batch. For one thread, and one batch. */
public final class BatchBuilder {
    /** The most that a record adds to its key and value: length, attributes, two deltas, two lengths, header count. */
    private static final int MAX_RECORD_OVERHEAD = 4 + 1 + 1 + 3 + 4 + 4 + 4;

    private static final int MAX_HEADER_OVERHEAD = 4 + 4;
    private static final int MAX_UTF8_BYTES_PER_CHAR = 3;
    private static final byte[] RELEASED = {};

    private byte[] array;
    private int size = RecordBatch.HEADER_BYTES;
    private int count;

    public BatchBuilder() {
        this(256);
    }

    /** Starts with room for a batch of this many bytes, and grows if need be. */
    public BatchBuilder(int capacity) {
        this(new byte[Math.max(capacity, RecordBatch.HEADER_BYTES)]);
    }

    /** Starts in an array of at least a header's size, whatever it holds. */
    public BatchBuilder(byte[] array) {
        this.array = array;
    }

    /** At least what {@link #append} adds to a batch for such a record. */
    public static long maxEncodedSize(byte @Nullable [] key, byte @Nullable [] value, List<Header> headers) {
        long bytes = (long) MAX_RECORD_OVERHEAD + length(key) + length(value);
        for (int i = 0; i < headers.size(); i++) {
            Header header = headers.get(i);
            bytes += MAX_HEADER_OVERHEAD
                    + (long) MAX_UTF8_BYTES_PER_CHAR * header.name().length()
                    + length(header.value());
        }
        return bytes;
    }

    public void append(byte @Nullable [] key, byte @Nullable [] value, List<Header> headers) {
        append(key, 0, length(key), value, 0, length(value), headers);
    }

    /**
     * Adds a record. A null array means no key or no value, whatever range comes with it.
     *
     * @throws ProblemException {@code too_large}, and then the batch is as it was
     */
    public void append(
            byte @Nullable [] key,
            int keyOffset,
            int keyLength,
            byte @Nullable [] value,
            int valueOffset,
            int valueLength,
            List<Header> headers) {
        long content = (key == null ? 0L : keyLength) + (value == null ? 0L : valueLength);
        long framing = 2L
                + varintSize(count)
                + lengthSize(key, keyLength)
                + lengthSize(value, valueLength)
                + varintSize(headers.size());
        for (int i = 0; i < headers.size(); i++) {
            Header header = headers.get(i);
            int nameLength = header.name().getBytes(UTF_8).length;
            content += (long) nameLength + length(header.value());
            framing += varintSize(nameLength) + lengthSize(header.value(), length(header.value()));
        }
        Limits.checkRecordBytes(content);
        long body = content + framing;
        long end = size + varintSize((int) body) + body;
        Limits.checkBatch(count + 1, end);
        if (end > array.length) {
            moveTo(new byte[(int) Math.min(Math.max(end, 2L * array.length), Limits.MAX_BATCH_BYTES)]);
        }

        int at = putVarint(size, (int) body);
        array[at++] = 0; // attributes
        array[at++] = 0; // timestamp delta
        at = putVarint(at, count);
        at = putBytes(at, key, keyOffset, keyLength);
        at = putBytes(at, value, valueOffset, valueLength);
        at = putVarint(at, headers.size());
        for (int i = 0; i < headers.size(); i++) {
            Header header = headers.get(i);
            byte[] name = header.name().getBytes(UTF_8);
            at = putBytes(at, name, 0, name.length);
            at = putBytes(at, header.value(), 0, length(header.value()));
        }
        size = at;
        count++;
    }

    public int count() {
        return count;
    }

    /** The size of the batch so far, header included. */
    public int size() {
        return size;
    }

    /** The array that holds the batch so far. */
    public byte[] array() {
        return array;
    }

    /** Goes on in another array, for a caller that manages its own memory. */
    public void moveTo(byte[] larger) {
        System.arraycopy(array, 0, larger, 0, size);
        array = larger;
    }

    /** Gives up the array for other use. The builder can still say its size and count, and nothing else. */
    public byte[] release() {
        byte[] released = array;
        array = RELEASED;
        return released;
    }

    /** The batch, on this builder's array. It has no checksum until {@link RecordBatch#stamp} gives it one. */
    public ByteBuffer build() {
        if (count == 0) {
            throw new IllegalStateException("a batch needs at least one record");
        }
        ByteBuffer batch = ByteBuffer.wrap(array, 0, size);
        RecordBatch.writeHeader(batch, count);
        return batch;
    }

    private int putBytes(int at, byte @Nullable [] source, int offset, int length) {
        if (source == null) {
            return putVarint(at, -1);
        }
        int start = putVarint(at, length);
        System.arraycopy(source, offset, array, start, length);
        return start + length;
    }

    private int putVarint(int at, int value) {
        int rest = zigzag(value);
        while ((rest & ~0x7f) != 0) {
            array[at++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        array[at] = (byte) rest;
        return at + 1;
    }

    private static int lengthSize(byte @Nullable [] source, int length) {
        return varintSize(source == null ? -1 : length);
    }

    private static int varintSize(int value) {
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(zigzag(value) | 1);
        return (bits + 6) / 7;
    }

    private static int zigzag(int value) {
        return (value << 1) ^ (value >> 31);
    }

    private static int length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}
