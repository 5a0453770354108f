package dev.ordo.broker.recordjson;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.ordo.protocol.Utf8;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;

/**
 * JSON as UTF-8 in an array that grows. A generator would look at a string's bytes one by one, after a pass that checks
 * them; this checks and copies them eight at a time, and that is most of what a page costs.
 */
final class JsonBuffer {
    private static final int MAX_DIGITS = 19;
    private static final byte[] NEXT_LINE = ascii("\\u0085");
    private static final byte[] LINE_SEPARATOR = ascii("\\u2028");
    private static final byte[] PARAGRAPH_SEPARATOR = ascii("\\u2029");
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
        int to = from + length;
        boolean checked = false;
        int copied = from;
        int at = TextBytes.findNotPlain(text, from, to);
        while (at < to) {
            if (text[at] >= 0) {
                raw(text, copied, at - copied);
                raw(ESCAPES[text[at]]);
                copied = ++at;
            } else if (checked || Utf8.isValid(text, at, to - at)) {
                checked = true;
                raw(text, copied, at - copied);
                copied = at;
                while (at < to && text[at] < 0) {
                    at++;
                }
                withoutLineBreaks(text, copied, at - copied);
                copied = at;
            } else {
                return false;
            }
            at = TextBytes.findNotPlain(text, at, to);
        }
        raw(text, copied, to - copied);
        return true;
    }

    /** Copies valid UTF-8, but escapes U+0085, U+2028 and U+2029, at which some clients split lines. */
    void withoutLineBreaks(byte[] text, int from, int length) {
        int copied = from;
        for (int at = from; at < from + length; at++) {
            boolean nextLine = text[at] == (byte) 0xC2 && text[at + 1] == (byte) 0x85;
            if (nextLine || (text[at] == (byte) 0xE2 && text[at + 1] == (byte) 0x80 && (text[at + 2] & 0xFE) == 0xA8)) {
                raw(text, copied, at - copied);
                raw(nextLine ? NEXT_LINE : text[at + 2] == (byte) 0xA8 ? LINE_SEPARATOR : PARAGRAPH_SEPARATOR);
                copied = at + (nextLine ? 2 : 3);
            }
        }
        raw(text, copied, from + length - copied);
    }

    @SuppressWarnings("ByteBufferBackingArray") // the encoder makes a heap buffer
    void base64(byte[] bytes, int from, int length) {
        ByteBuffer encoded = Base64.getEncoder().encode(ByteBuffer.wrap(bytes, from, length));
        raw(encoded.array(), 0, encoded.remaining());
    }

    private static byte[][] escapes() {
        byte[][] escapes = new byte[128][];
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
