package dev.ordo.protocol;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Packs and unpacks the records of a batch. As in Kafka, the header stays plain, and its attributes name the codec.
 *
 * <p>A few hundred bytes can expand to {@link #MAX_EXPANDED_BYTES}, which takes some milliseconds. So a reader expands
 * one batch at a time, and a broker checks them away from its event loops.
 */
public final class CompressedBatch {
    /** The most that the records of a compressed batch may expand to. Any one record fits, unless it is all headers. */
    public static final int MAX_EXPANDED_BYTES = 5 << 20;

    /** Below this, handing a batch to another thread costs more than its bytes do. */
    private static final int MIN_WORTHWHILE_BYTES = 512;

    private static final int LZ4_ID = 3;
    private static final int ZSTD_ID = 4;
    private static final Codec LZ4 = new Lz4Codec();
    private static final Codec ZSTD = new ZstdCodec();

    /** Where bytes of an unknown size go first, so that nothing is allocated from what a stranger declares. */
    private static final ThreadLocal<byte[]> SCRATCH = ThreadLocal.withInitial(() -> new byte[MAX_EXPANDED_BYTES]);

    /** For what a codec writes. It grows to the largest batch that its thread has packed. */
    private static final ThreadLocal<byte[]> PACKED = ThreadLocal.withInitial(() -> new byte[0]);

    private CompressedBatch() {}

    /** Returns its argument, or throws {@code invalid_request} if that needs a library which cannot be loaded here. */
    public static Compression requireUsable(Compression compression) {
        if (compression == Compression.ZSTD) {
            ZstdCodec.load();
        }
        return compression;
    }

    /** Whether {@link #compress} would even try. */
    public static boolean isWorthTrying(ByteBuffer batch, Compression compression) {
        int bytes = batch.remaining() - RecordBatch.HEADER_BYTES;
        return compression != Compression.NONE && bytes >= MIN_WORTHWHILE_BYTES && bytes <= MAX_EXPANDED_BYTES;
    }

    /**
     * Packs a plain, unstamped batch in place, and lowers the buffer's limit. A batch that would keep more than 15/16 of
     * its size stays as it is, which spares the broker and every reader the work.
     */
    public static void compress(ByteBuffer batch, Compression compression) {
        if (!isWorthTrying(batch, compression)) {
            return;
        }
        int at = batch.position();
        int id = compression == Compression.LZ4 ? LZ4_ID : ZSTD_ID;
        Body plain = new Body(batch, at, id);
        int room = plain.length + plain.length / 64 + 1_024;
        if (PACKED.get().length < room) {
            PACKED.set(new byte[room]);
        }
        byte[] packed = PACKED.get();
        int size;
        try {
            size = plain.codec.compress(plain.array, plain.offset, plain.length, packed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (size <= plain.length - plain.length / 16) {
            batch.put(at + RecordBatch.HEADER_BYTES, packed, 0, size).limit(at + RecordBatch.HEADER_BYTES + size);
            RecordBatch.markCompressed(batch, id);
        }
    }

    static boolean isCodec(int id) {
        return id == LZ4_ID || id == ZSTD_ID;
    }

    /** For a batch that has been validated: what its records expand to, or the limit if it does not say. */
    static int expandedBytes(ByteBuffer buffer, int at) {
        long declared = new Body(buffer, at).declaredSize();
        return declared == Codec.UNDECLARED ? MAX_EXPANDED_BYTES : (int) Math.min(declared, MAX_EXPANDED_BYTES);
    }

    /** The records of a batch that has been validated, in a new array of their size. */
    static byte[] expand(ByteBuffer buffer, int at) {
        Body packed = new Body(buffer, at);
        if (packed.declaredSize() == Codec.UNDECLARED) {
            return Arrays.copyOf(SCRATCH.get(), packed.expand(SCRATCH.get()));
        }
        byte[] records = new byte[expandedBytes(buffer, at)];
        packed.expand(records);
        return records;
    }

    /** The records of a batch from anyone. They are good until this thread expands another. */
    static ByteBuffer expandUntrusted(ByteBuffer buffer, int at) {
        return ByteBuffer.wrap(SCRATCH.get(), 0, new Body(buffer, at).expand(SCRATCH.get()));
    }

    /** What follows a batch's header. */
    private static final class Body {
        private final Codec codec;
        private final byte[] array;
        private final int offset;
        private final int length;

        Body(ByteBuffer buffer, int at) {
            this(buffer, at, RecordBatch.attributes(buffer, at));
        }

        @SuppressWarnings("ByteBufferBackingArray") // batches live in heap buffers
        Body(ByteBuffer buffer, int at, int codecId) {
            if (codecId == ZSTD_ID) {
                ZstdCodec.load();
            }
            codec = codecId == LZ4_ID ? LZ4 : ZSTD;
            array = buffer.array();
            offset = buffer.arrayOffset() + at + RecordBatch.HEADER_BYTES;
            length = RecordBatch.size(buffer, at) - RecordBatch.HEADER_BYTES;
        }

        long declaredSize() {
            return codec.declaredSize(array, offset, length);
        }

        int expand(byte[] into) {
            int size;
            try {
                size = length == 0 ? 0 : codec.expand(array, offset, length, into);
            } catch (IOException e) {
                throw RecordBatch.malformed("its records cannot be decompressed: " + e.getMessage());
            }
            if (size < 0) {
                throw ProblemException.tooLarge(
                        "a compressed batch may expand to at most %s; send less at a time, or send it uncompressed"
                                .formatted(Units.formatSize(MAX_EXPANDED_BYTES)),
                        MAX_EXPANDED_BYTES);
            }
            long declared = declaredSize();
            if (declared != Codec.UNDECLARED && declared != size) {
                throw RecordBatch.malformed(
                        "its records expand to %d bytes, and not the %d that they declare".formatted(size, declared));
            }
            return size;
        }
    }
}
