package dev.ordo.broker.recordjson;

import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Units;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;

/**
 * Cuts text into lines, each a range of one buffer, for request bodies and the command line alike. A line ends with LF,
 * CRLF or the text, and a leading byte-order mark is dropped. A stream's line is given out as soon as it is whole,
 * however slowly input comes.
 */
public final class Lines {
    private static final int INITIAL_BYTES = 128 << 10;

    /** A byte-order mark and a CR, which are in the buffer but not in the line. */
    private static final int FRAMING_BYTES = 4;

    private final InputStream in;
    private final int maxLength;
    private byte[] buffer;

    // The bytes from unread up to filled belong to later lines.
    private int unread;
    private int filled;
    private boolean ended;

    private int start;
    private int length;
    private long number;

    /** The stream is in the middle of a line that was too long to keep. */
    private boolean cut;

    /** The lines in the first {@code size} bytes of an array, where they lie. */
    public Lines(byte[] text, int size) {
        in = InputStream.nullInputStream();
        maxLength = size;
        buffer = text;
        filled = size;
        ended = true;
    }

    /** The lines of a stream. A longer one than {@code maxLength} is not kept: see {@link #requireWhole}. */
    public Lines(InputStream in, int maxLength) {
        this.in = in;
        this.maxLength = maxLength;
        buffer = new byte[INITIAL_BYTES];
    }

    /**
     * Moves to the next line, unless the text ends.
     *
     * @throws ProblemException if the text is UTF-16, or its lines end with CR alone
     * @throws UncheckedIOException if the stream fails
     */
    public boolean next() {
        while (cut) {
            pass(findEnd());
        }
        number++;
        int end = findEnd();
        start = number == 1 ? TextBytes.textStart(buffer, end) : unread;
        if (start == filled) {
            return false;
        }
        if (number == 1 && end == filled && ended) {
            refuseCrEndings();
        }
        boolean hasCrLf = end < filled && end > start && buffer[end - 1] == '\r';
        length = end - start - (hasCrLf ? 1 : 0);
        pass(end);
        return true;
    }

    /** Throws {@code too_large} if this line is over the limit. The lines after it can still be read. */
    public void requireWhole() {
        if (length > maxLength) {
            throw ProblemException.tooLarge(
                    "the line is longer than " + Units.formatSize(maxLength) + "; split it", maxLength);
        }
    }

    public byte[] array() {
        return buffer;
    }

    public int start() {
        return start;
    }

    public int length() {
        return length;
    }

    /** Of the line last asked for, counting from 1. */
    public long number() {
        return number;
    }

    /** Whether the line is known to hold nothing but white space. */
    public boolean isBlank() {
        for (int at = start; at < start + length; at++) {
            if (buffer[at] != ' ' && buffer[at] != '\t' && buffer[at] != '\r') {
                return false;
            }
        }
        return !cut;
    }

    /** The position of the next LF, or else the end of what was read: the text's end, or already too much. */
    private int findEnd() {
        int end = TextBytes.find(buffer, unread, filled, '\n', '\n');
        while (end == filled && !ended && filled - unread <= maxLength + FRAMING_BYTES) {
            int searched = filled - unread;
            readMore();
            end = TextBytes.find(buffer, unread + searched, filled, '\n', '\n');
        }
        return end;
    }

    /** Such a file has no LF, and would pass for a single line. A CR elsewhere is data. */
    private void refuseCrEndings() {
        int last = filled - 1;
        if (buffer[last] == '\r' && TextBytes.find(buffer, start, last, '\r', '\r') < last) {
            throw ProblemException.invalid("the lines end with CR alone; convert them with: tr '\\r' '\\n'");
        }
    }

    private void pass(int end) {
        cut = end == filled && !ended;
        unread = Math.min(end + 1, filled);
    }

    private void readMore() {
        if (unread > 0) {
            System.arraycopy(buffer, unread, buffer, 0, filled - unread);
            filled -= unread;
            unread = 0;
        } else if (filled == buffer.length) {
            buffer = Arrays.copyOf(buffer, buffer.length * 2);
        }
        try {
            int count = in.read(buffer, filled, buffer.length - filled);
            ended = count < 0;
            filled += Math.max(count, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
