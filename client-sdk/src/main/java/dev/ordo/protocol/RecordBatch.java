package dev.ordo.protocol;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * The header of a record batch, in the layout of Kafka's version 2, read in place in a heap buffer. No method moves the
 * buffer. {@link BatchBuilder} writes batches and {@link RecordCursor} reads their records.
 *
 * <p>A batch is never rewritten after its producer stamped it. Its own base offset and timestamps therefore mean
 * nothing: both come from the {@link Span} around it.
 */
public final class RecordBatch {
    public static final int HEADER_BYTES = 61;

    private static final int LENGTH = 8;
    private static final int LEADER_EPOCH = 12;
    private static final int MAGIC = 16;
    private static final int CRC = 17;
    private static final int ATTRIBUTES = 21;
    private static final int LAST_OFFSET_DELTA = 23;
    private static final int PRODUCER_ID = 43;
    private static final int PRODUCER_EPOCH = 51;
    private static final int BASE_SEQUENCE = 53;
    private static final int COUNT = 57;

    private static final byte VERSION = 2;
    private static final int NONE = -1;

    private RecordBatch() {}

    /** The size of the batch that starts at {@code at}, header included. */
    public static int size(ByteBuffer buffer, int at) {
        return LEADER_EPOCH + buffer.getInt(at + LENGTH);
    }

    public static int count(ByteBuffer buffer, int at) {
        return buffer.getInt(at + COUNT);
    }

    public static boolean isCompressed(ByteBuffer buffer, int at) {
        return attributes(buffer, at) != 0;
    }

    /**
     * The size that a validated batch has once it is decompressed, header included, read from its first bytes. It is
     * exact, except that a compressed batch that does not declare it (Kafka's do not) counts as the largest.
     */
    public static int expandedSize(ByteBuffer buffer, int at) {
        return isCompressed(buffer, at) ? HEADER_BYTES + CompressedBatch.expandedBytes(buffer, at) : size(buffer, at);
    }

    /** The sum of {@link #expandedSize(ByteBuffer, int)} over the span's batches. */
    public static long expandedSize(Span span) {
        ByteBuffer batches = span.batches();
        long bytes = 0;
        for (int at = batches.position(); at < batches.limit(); at += size(batches, at)) {
            bytes += expandedSize(batches, at);
        }
        return bytes;
    }

    public static long producerId(ByteBuffer buffer, int at) {
        return buffer.getLong(at + PRODUCER_ID);
    }

    public static int baseSequence(ByteBuffer buffer, int at) {
        return buffer.getInt(at + BASE_SEQUENCE);
    }

    /** The sequence of the batch after this one. Sequences start at 0, and return to it after the largest int. */
    public static int nextSequence(int sequence, int count) {
        return (sequence + count) & Integer.MAX_VALUE;
    }

    /** Writes the producer, the sequence and then the checksum into the batch at the buffer's position. */
    public static void stamp(ByteBuffer batch, long producerId, int baseSequence) {
        int at = batch.position();
        batch.putLong(at + PRODUCER_ID, producerId)
                .putShort(at + PRODUCER_EPOCH, (short) 0)
                .putInt(at + BASE_SEQUENCE, baseSequence)
                .putInt(at + CRC, checksum(batch, at));
    }

    /**
     * Checks that the buffer holds exactly one batch, within the limits, of which every record can be read. A
     * compressed one is expanded for that, so it is not for an event loop.
     *
     * @throws ProblemException {@code invalid_request} or {@code too_large}
     */
    public static void validate(ByteBuffer batch) {
        int at = batch.position();
        verify(batch, at);
        if (size(batch, at) != batch.remaining()) {
            throw malformed("bytes follow its end");
        }
        Limits.checkBatch(count(batch, at), batch.remaining());
        RecordCursor.validate(batch);
    }

    /**
     * Checks the header and the checksum of the batch that starts at {@code at}: enough for one that was validated once.
     *
     * @throws ProblemException {@code invalid_request}
     */
    public static void verify(ByteBuffer buffer, int at) {
        int available = buffer.limit() - at;
        if (available < HEADER_BYTES || size(buffer, at) < HEADER_BYTES || size(buffer, at) > available) {
            throw malformed("its length does not match its bytes");
        }
        if (buffer.get(at + MAGIC) != VERSION) {
            throw malformed("its version is %d, and only %d is known".formatted(buffer.get(at + MAGIC), VERSION));
        }
        if (buffer.getInt(at + CRC) != checksum(buffer, at)) {
            throw malformed("its checksum does not match");
        }
        if (isCompressed(buffer, at) && !CompressedBatch.isCodec(attributes(buffer, at))) {
            throw malformed("its attributes must be 0, 3 (lz4) or 4 (zstd): other compression, transactions and"
                    + " control batches are not supported");
        }
        if (count(buffer, at) < 1 || buffer.getInt(at + LAST_OFFSET_DELTA) != count(buffer, at) - 1) {
            throw malformed("its record count must be positive, and one more than its last offset delta");
        }
    }

    /** Fills in the header of a batch that spans the whole buffer, all but what {@link #stamp} writes. */
    static void writeHeader(ByteBuffer batch, int count) {
        batch.duplicate()
                .putLong(0) // base offset
                .putInt(batch.limit() - LEADER_EPOCH)
                .putInt(NONE) // leader epoch
                .put(VERSION)
                .putInt(0) // checksum
                .putShort((short) 0) // attributes
                .putInt(count - 1)
                .putLong(NONE) // base timestamp
                .putLong(NONE) // largest timestamp
                .putLong(NONE) // producer id
                .putShort((short) NONE) // producer epoch
                .putInt(NONE) // base sequence
                .putInt(count);
    }

    static int attributes(ByteBuffer buffer, int at) {
        return buffer.getShort(at + ATTRIBUTES);
    }

    /** Corrects the header of the batch at the buffer's position, which now ends at its limit. */
    static void markCompressed(ByteBuffer batch, int codecId) {
        int at = batch.position();
        batch.putInt(at + LENGTH, batch.remaining() - LEADER_EPOCH).putShort(at + ATTRIBUTES, (short) codecId);
    }

    static ProblemException malformed(String reason) {
        return ProblemException.invalid("malformed record batch: " + reason);
    }

    @SuppressWarnings("ByteBufferBackingArray") // batches live in heap buffers
    private static int checksum(ByteBuffer buffer, int at) {
        CRC32C crc = new CRC32C();
        crc.update(buffer.array(), buffer.arrayOffset() + at + ATTRIBUTES, size(buffer, at) - ATTRIBUTES);
        return (int) crc.getValue();
    }
}
