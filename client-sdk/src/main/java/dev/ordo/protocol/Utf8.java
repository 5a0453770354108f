package dev.ordo.protocol;

/** Tells text from other bytes without decoding it. */
public final class Utf8 {
    private Utf8() {}

    /** Whether the range is well-formed UTF-8: no overlong form, no surrogate, nothing past U+10FFFF. */
    public static boolean isValid(byte[] array, int offset, int length) {
        int end = offset + length;
        int at = offset;
        while (at < end) {
            int lead = array[at++] & 0xff;
            if (lead < 0x80) {
                continue;
            }
            int following = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
            if (lead < 0xc2 || lead > 0xf4 || following > end - at) {
                return false;
            }
            int codePoint = lead & (0x3f >> following);
            for (int i = 0; i < following; i++) {
                int part = array[at++];
                if ((part & 0xc0) != 0x80) {
                    return false;
                }
                codePoint = (codePoint << 6) | (part & 0x3f);
            }
            if (following == 2 && (codePoint < 0x800 || Character.isSurrogate((char) codePoint))) {
                return false;
            }
            if (following == 3 && !Character.isSupplementaryCodePoint(codePoint)) {
                return false;
            }
        }
        return true;
    }
}
