package dev.ordo.broker.recordjson;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * JSON as UTF-8 in an array that grows. A generator would look at a string's bytes one by one, after a pass that checks
 * them; this checks and copies them eight at a time, and that is most of what a page costs.
 */
final class JsonBuffer {
    private static final int MAX_DIGITS = 19;
    private static final int MAX_ESCAPE_BYTES = 6;

    /** Room is made for the worst case, so for little at a time. */
    private static final int STEP_BYTES = 64;

    private static final byte[] NEXT_LINE = ascii("\\u0085");
    private static final byte[] LINE_SEPARATOR = ascii("\\u2028");
    private static final byte[] PARAGRAPH_SEPARATOR = ascii("\\u2029");

    /** By byte; null for one that stands for itself. An entry for a lead byte only marks it for a closer look. */
    private static final byte[][] ESCAPES = escapes();

    private byte[] array = new byte[0];
    private int size;

    static byte[] ascii(String text) {
        return text.getBytes(US_ASCII);
    }

    byte[] array() {
        return array;
    }

    int size() {
        return size;
    }

    void truncate(int newSize) {
        size = newSize;
    }

    void reserve(int bytes) {
        if (bytes > array.length - size) {
            array = Arrays.copyOf(array, Math.max(size + bytes, size + size / 2 + 64));
        }
    }

    void raw(char ascii) {
        reserve(1);
        array[size++] = (byte) ascii;
    }

    void raw(byte[] json) {
        raw(json, 0, json.length);
    }

    void raw(byte[] json, int from, int length) {
        reserve(length);
        System.arraycopy(json, from, array, size, length);
        size += length;
    }

    void number(long number) {
        if (number < 0) {
            raw(ascii(Long.toString(number)));
            return;
        }
        int digits = 1;
        for (long power = 10; digits < MAX_DIGITS && number >= power; power *= 10) {
            digits++;
        }
        reserve(digits);
        long rest = number;
        for (int at = size + digits - 1; at >= size; at--, rest /= 10) {
            array[at] = (byte) ('0' + rest % 10);
        }
        size += digits;
    }

    /** Writes the bytes as a string's content. If they are not UTF-8 it says so, and may have written some. */
    boolean text(byte[] text, int from, int length) {
        reserve(length);
        int plain = TextBytes.copyPlain(text, from, from + length, array, size);
        size += plain;
        return plain == length || escapedText(text, from + plain, from + length);
    }

    /** A byte at a time: where one needs care, as in JSON that is sent as text, the next is seldom far. */
    private boolean escapedText(byte[] text, int from, int to) {
        if (!TextBytes.isUtf8(text, from, to - from)) {
            return false;
        }
        for (int at = from; at < to; ) {
            int end = Math.min(to, at + STEP_BYTES);
            reserve(MAX_ESCAPE_BYTES * (end - at));
            byte[] out = array;
            int written = size;
            while (at < end) {
                byte next = text[at++];
                byte[] escape = ESCAPES[next & 0xFF];
                if (escape == null) {
                    out[written++] = next;
                } else if (escape.length == 2) {
                    out[written++] = '\\';
                    out[written++] = escape[1];
                } else if (next < 0 && (escape = lineBreakAt(text, at - 1)) == null) {
                    out[written++] = next;
                } else {
                    System.arraycopy(escape, 0, out, written, MAX_ESCAPE_BYTES);
                    written += MAX_ESCAPE_BYTES;
                    at += next < 0 ? lengthOf(next) - 1 : 0;
                }
            }
            size = written;
        }
        return true;
    }

    /** Copies valid UTF-8, but escapes U+0085, U+2028 and U+2029, at which some clients split lines. */
    void withoutLineBreaks(byte[] text, int from, int length) {
        int copied = from;
        for (int at = from; at < from + length; at++) {
            byte[] escape = lineBreakAt(text, at);
            if (escape != null) {
                raw(text, copied, at - copied);
                raw(escape);
                copied = at + lengthOf(text[at]);
            }
        }
        raw(text, copied, from + length - copied);
    }

    @SuppressWarnings("ByteBufferBackingArray") // the encoder makes a heap buffer
    void base64(byte[] bytes, int from, int length) {
        ByteBuffer encoded = Base64.getEncoder().encode(ByteBuffer.wrap(bytes, from, length));
        raw(encoded.array(), 0, encoded.remaining());
    }

    /** The escape for the character that starts here, if it is one of Unicode's further line breaks. */
    private static byte @Nullable [] lineBreakAt(byte[] text, int at) {
        if (text[at] == (byte) 0xC2 && text[at + 1] == (byte) 0x85) {
            return NEXT_LINE;
        }
        if (text[at] == (byte) 0xE2 && text[at + 1] == (byte) 0x80 && (text[at + 2] & 0xFE) == 0xA8) {
            return text[at + 2] == (byte) 0xA8 ? LINE_SEPARATOR : PARAGRAPH_SEPARATOR;
        }
        return null;
    }

    /** In bytes, of the line break that starts with this one. */
    private static int lengthOf(byte lead) {
        return lead == (byte) 0xC2 ? 2 : 3;
    }

    private static byte[][] escapes() {
        byte[][] escapes = new byte[256][];
        escapes[0xC2] = NEXT_LINE;
        escapes[0xE2] = LINE_SEPARATOR;
        for (int control = 0; control < ' '; control++) {
            escapes[control] = ascii("\\u%04X".formatted(control));
        }
        String shortForms = "\"\\\b\f\n\r\t";
        for (int i = 0; i < shortForms.length(); i++) {
            escapes[shortForms.charAt(i)] = ascii("\\" + "\"\\bfnrt".charAt(i));
        }
        return escapes;
    }
}
