package dev.ordo.ops.pipe;

import dev.ordo.broker.recordjson.TextBytes;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Units;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Cuts a stream into lines, each a range of one buffer. A line ends with LF, CRLF or the stream, and is given out as
 * soon as it is whole, however slowly input comes.
 */
final class Lines {
    private static final int INITIAL_BYTES = 128 << 10;

    /** A byte-order mark and a CR, which are in the buffer but not in the line. */
    private static final int FRAMING_BYTES = 4;

    private final InputStream in;
    private final int maxLength;
    private byte[] buffer = new byte[INITIAL_BYTES];

    // The bytes from unread up to filled belong to later lines.
    private int unread;
    private int filled;
    private boolean ended;

    private int start;
    private int length;
    private long number;

    Lines(InputStream in, int maxLength) {
        this.in = in;
        this.maxLength = maxLength;
    }

    /** Throws {@link ProblemException} for a line that is too long, without reading the rest of it. */
    boolean next() throws IOException {
        number++;
        int end = findEnd();
        start = unread;
        if (number == 1) {
            start += TextBytes.textStart(buffer, end);
        }
        if (start == filled) {
            return false;
        }
        boolean hasNewline = end < filled;
        unread = hasNewline ? end + 1 : end;
        length = end - start - (hasNewline && end > start && buffer[end - 1] == '\r' ? 1 : 0);
        if (length > maxLength) {
            throw ProblemException.tooLarge(
                    "the line is longer than " + Units.formatSize(maxLength) + "; split it", maxLength);
        }
        return true;
    }

    byte[] array() {
        return buffer;
    }

    int start() {
        return start;
    }

    int length() {
        return length;
    }

    /** Of the line last asked for, counting from 1. */
    long number() {
        return number;
    }

    boolean isBlank() {
        for (int at = start; at < start + length; at++) {
            if (buffer[at] != ' ' && buffer[at] != '\t' && buffer[at] != '\r') {
                return false;
            }
        }
        return true;
    }

    /** The position of the next LF, or else the end of what was read: the stream's end, or already too much. */
    private int findEnd() throws IOException {
        int end = TextBytes.find(buffer, unread, filled, '\n', '\n');
        while (end == filled && !ended && filled - unread <= maxLength + FRAMING_BYTES) {
            int searched = filled - unread;
            readMore();
            end = TextBytes.find(buffer, unread + searched, filled, '\n', '\n');
        }
        return end;
    }

    private void readMore() throws IOException {
        if (unread > 0) {
            System.arraycopy(buffer, unread, buffer, 0, filled - unread);
            filled -= unread;
            unread = 0;
        } else if (filled == buffer.length) {
            buffer = Arrays.copyOf(buffer, buffer.length * 2);
        }
        int count = in.read(buffer, filled, buffer.length - filled);
        ended = count < 0;
        filled += Math.max(count, 0);
    }
}
