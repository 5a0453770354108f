package dev.ordo.broker.recordjson;

import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Utf8;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at UTF-8 where it lies, without decoding it. */
public final class TextBytes {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private TextBytes() {}

    /**
     * Where the text in the first {@code length} bytes starts: after the byte-order mark, if it has one.
     *
     * @throws ProblemException if the mark is UTF-16's, whose lines would be cut in the middle of a character
     */
    public static int textStart(byte[] text, int length) {
        int mark = length < 2 ? 0 : (text[0] & 0xFF) << 8 | (text[1] & 0xFF);
        if (mark == 0xFFFE || mark == 0xFEFF) {
            throw ProblemException.invalid(
                    "the text is UTF-16, to judge by its byte-order mark; convert it with: iconv -f UTF-16 -t UTF-8");
        }
        return mark == 0xEFBB && length > 2 && text[2] == (byte) 0xBF ? 3 : 0;
    }

    /** The position of the first byte in the range that is {@code a} or {@code b}, or {@code to} if none is. */
    public static int find(byte[] text, int from, int to, char a, char b) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORDS.get(text, at);
            long matches = zeroBytes(word ^ (ONES * a)) | zeroBytes(word ^ (ONES * b));
            if (matches != 0) {
                return at + Long.numberOfTrailingZeros(matches) / Byte.SIZE;
            }
        }
        while (at < to && text[at] != a && text[at] != b) {
            at++;
        }
        return at;
    }

    /**
     * Copies bytes up to the first that is not ASCII or that a JSON string escapes, and says how many. It may spoil the
     * bytes after those, so {@code into} must have room for the whole range.
     */
    static int copyPlain(byte[] text, int from, int to, byte[] into, int intoFrom) {
        int length = to - from;
        int done = 0;
        for (; done <= length - Long.BYTES; done += Long.BYTES) {
            long word = (long) WORDS.get(text, from + done);
            WORDS.set(into, intoFrom + done, word);
            long controlOrHigh = ((word - ONES * ' ') | word) & HIGH_BITS;
            long matches = controlOrHigh | zeroBytes(word ^ (ONES * '"')) | zeroBytes(word ^ (ONES * '\\'));
            if (matches != 0) {
                return done + Long.numberOfTrailingZeros(matches) / Byte.SIZE;
            }
        }
        for (byte next; done < length && (next = text[from + done]) >= ' ' && next != '"' && next != '\\'; done++) {
            into[intoFrom + done] = next;
        }
        return done;
    }

    /** Passes over ASCII eight bytes at a time. */
    static boolean isUtf8(byte[] text, int from, int length) {
        int to = from + length;
        int at = from;
        while (at <= to - Long.BYTES && ((long) WORDS.get(text, at) & HIGH_BITS) == 0) {
            at += Long.BYTES;
        }
        return Utf8.isValid(text, at, to - at);
    }

    /** Sets the high bit of the lowest byte that is zero, and of none below it. */
    private static long zeroBytes(long word) {
        return (word - ONES) & ~word & HIGH_BITS;
    }
}
