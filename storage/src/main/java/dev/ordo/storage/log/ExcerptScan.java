package dev.ordo.storage.log;

import static dev.ordo.storage.log.ExcerptFormat.HEADER_BYTES;
import static dev.ordo.storage.log.ExcerptFormat.WORD_BYTES;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the intact excerpts in a part of a queue file, in order. It follows a length only once the checksum has confirmed
 * it, and passes over everything else a word at a time, be that damage or Chronicle's own pages.
 */
final class ExcerptScan {
    static final int WINDOW_BYTES = 256 << 10;

    /** Gives the bytes of a range of the file; fewer if it ends first. */
    interface Source {
        ByteBuffer read(int from, int to);
    }

    private final Source source;
    private final int limit;
    private final long nextOffset;
    private final int windowBytes;

    private ByteBuffer window = ByteBuffer.allocate(0);
    private int windowPosition;
    private int start;
    private int end;

    /** Excerpts that go past {@code nextOffset} are passed over. Each read asks for {@code windowBytes} or more. */
    ExcerptScan(Source source, SparseIndex.Range bytes, long nextOffset, int windowBytes) {
        this.source = source;
        this.nextOffset = nextOffset;
        this.windowBytes = windowBytes;
        limit = bytes.to();
        windowPosition = bytes.from();
        end = bytes.from();
    }

    /** The next excerpt, whose payload stays valid; null if there is none. */
    @Nullable
    Excerpt next() {
        for (int position = end; load(position, WORD_BYTES + HEADER_BYTES); position += WORD_BYTES) {
            int bodyBytes = ExcerptFormat.claimedBodyBytes(window, position - windowPosition, nextOffset);
            if (bodyBytes > 0 && load(position, WORD_BYTES + bodyBytes)) {
                Excerpt excerpt =
                        ExcerptFormat.parse(window.slice(position - windowPosition + WORD_BYTES, bodyBytes), position);
                if (excerpt != null) {
                    start = position;
                    end = ExcerptFormat.aligned(position + WORD_BYTES + bodyBytes);
                    return excerpt;
                }
            }
        }
        return null;
    }

    /** Where the excerpt that was found last starts in the file. */
    int start() {
        return start;
    }

    /** Where it ends. */
    int end() {
        return end;
    }

    /** Gets some bytes into the window, and says whether they exist. */
    private boolean load(int position, int bytes) {
        if (bytes > limit - position) {
            return false;
        }
        if (position + bytes > windowPosition + window.limit()) {
            window = source.read(position, position + Math.min(limit - position, Math.max(bytes, windowBytes)));
            windowPosition = position;
        }
        return position + bytes <= windowPosition + window.limit();
    }
}
