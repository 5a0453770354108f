package dev.ordo.broker.http.exchange;

import dev.ordo.protocol.ProblemException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Expands gzip (RFC 1952) of one member or many, and refuses it unless every byte belongs to a whole one.
 *
 * <p>{@code GZIPInputStream} would not do: it takes a later member whose header is cut or damaged for the end, so a
 * request would be acknowledged with records missing.
 */
public final class Gzip implements AutoCloseable {
    /** The most that deflate can make of one byte. */
    static final int MAX_RATIO = 1_032;

    private static final int START_BYTES = 3;
    private static final int HEADER_CRC = 2;
    private static final int EXTRA = 4;
    private static final int NAME = 8;
    private static final int COMMENT = 16;

    private final ByteBuffer in;
    private final Inflater inflater = new Inflater(true);
    private final CRC32 crc = new CRC32();
    private boolean inMember;

    Gzip(byte[] bytes, int length) {
        in = ByteBuffer.wrap(bytes, 0, length).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Whether the range starts as a member does, which no UTF-8 text can. */
    public static boolean startsAt(byte[] bytes, int from, int to) {
        return to - from >= START_BYTES
                && bytes[from] == 0x1f
                && bytes[from + 1] == (byte) 0x8b
                && bytes[from + 2] == 8;
    }

    boolean hasMore() {
        return inMember || in.hasRemaining();
    }

    /** Expands into the array from {@code at} on, where there must be room. Returns how many bytes it added. */
    int expand(byte[] out, int at) {
        try {
            if (!inMember) {
                startMember();
            }
            int count = inflater.inflate(out, at, out.length - at);
            crc.update(out, at, count);
            if (inflater.finished()) {
                endMember();
            } else if (count == 0 && inflater.needsInput()) {
                throw broken("is cut short");
            }
            return count;
        } catch (BufferUnderflowException e) {
            throw broken("is cut short");
        } catch (DataFormatException e) {
            throw broken("is damaged (" + e.getMessage() + ")");
        }
    }

    @Override
    public void close() {
        inflater.end();
    }

    @SuppressWarnings("ByteBufferBackingArray") // It wraps an array from its start.
    private void startMember() {
        if (!startsAt(in.array(), in.position(), in.limit())) {
            throw in.position() > 0
                    ? broken("has other bytes after its end")
                    : ProblemException.invalid("the body is not gzip; compress it, or leave out 'Content-Encoding'");
        }
        skip(START_BYTES);
        int flags = in.get();
        skip(6); // time, compression level and operating system
        if ((flags & EXTRA) != 0) {
            skip(Short.toUnsignedInt(in.getShort()));
        }
        for (int texts = Integer.bitCount(flags & (NAME | COMMENT)); texts > 0; ) {
            texts -= in.get() == 0 ? 1 : 0;
        }
        skip((flags & HEADER_CRC) != 0 ? Short.BYTES : 0);
        inflater.reset();
        inflater.setInput(in);
        crc.reset();
        inMember = true;
    }

    private void endMember() {
        if (in.getInt() != (int) crc.getValue() || in.getInt() != (int) inflater.getBytesWritten()) {
            throw broken("is damaged (its checksum does not match)");
        }
        inMember = false;
    }

    private void skip(int bytes) {
        if (bytes > in.remaining()) {
            throw broken("is cut short");
        }
        in.position(in.position() + bytes);
    }

    private static ProblemException broken(String how) {
        return ProblemException.invalid(
                "the gzip body " + how + "; compress it again, and send it whole (with curl, by --data-binary)");
    }
}
