package dev.ordo.storage.log;

import dev.ordo.storage.file.Payloads;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * How an excerpt lies in a queue file. Chronicle frames each <i>document</i> with a little-endian word of flags and
 * length, on a four-byte boundary. Its own documents are flagged as metadata. Each of the others is an excerpt: our
 * header, then the payload. Chronicle has no checksums, so nothing is believed until ours matches.
 *
 * <p>The checksum is tied to the excerpt's position. Otherwise a search for the end of some damage could take a record that
 * holds a copy of a segment for excerpts of this one.
 */
final class ExcerptFormat {
    static final int WORD_BYTES = 4;
    static final int HEADER_BYTES = 25;

    /** The word that ends a queue file. */
    static final int END_OF_FILE = 0xC000_0000;

    /** More than a payload is ever surrounded by: framing, header, and a page of Chronicle's own index after it. */
    static final int MAX_OVERHEAD = 8 << 10;

    private static final int METADATA = 0x4000_0000;
    private static final int LENGTH_MASK = METADATA - 1;
    private static final byte FORMAT = 1;

    // Positions in the header, which starts with the checksum.
    private static final int VERSION = 4;
    private static final int COUNT = 5;
    private static final int FIRST_OFFSET = 9;
    private static final int TIMESTAMP = 17;

    private ExcerptFormat() {}

    static void writeHeader(Excerpt excerpt, int position, ByteBuffer header, CRC32C crc) {
        header.put(VERSION, FORMAT)
                .putInt(COUNT, excerpt.count())
                .putLong(FIRST_OFFSET, excerpt.firstOffset())
                .putLong(TIMESTAMP, excerpt.timestamp());
        crc.reset();
        crc.update(header.slice(VERSION, HEADER_BYTES - VERSION));
        crc.update(excerpt.payload().duplicate());
        header.putInt(0, (int) crc.getValue() ^ position);
    }

    /** The size of the document at a place if it looks like an excerpt that ends by an offset, or else 0. Unverified. */
    static int claimedBodyBytes(ByteBuffer source, int at, long nextOffset) {
        int word = word(source, at);
        if (word < HEADER_BYTES || word > HEADER_BYTES + Payloads.MAX_BYTES) {
            return 0;
        }
        int body = at + WORD_BYTES;
        long firstOffset = source.getLong(body + FIRST_OFFSET);
        int count = source.getInt(body + COUNT);
        boolean plausible = firstOffset >= 0 && count > 0 && firstOffset <= nextOffset - count;
        return plausible && source.get(body + VERSION) == FORMAT ? word : 0;
    }

    /** The excerpt in the body of the document at a position, without a copy; null if it is damaged. */
    static @Nullable Excerpt parse(ByteBuffer body, int position) {
        CRC32C crc = new CRC32C();
        crc.update(body.slice(VERSION, body.limit() - VERSION));
        if (body.getInt(0) != ((int) crc.getValue() ^ position)) {
            return null;
        }
        ByteBuffer payload = body.slice(HEADER_BYTES, body.limit() - HEADER_BYTES);
        return new Excerpt(body.getLong(FIRST_OFFSET), body.getInt(COUNT), body.getLong(TIMESTAMP), payload);
    }

    static int word(ByteBuffer source, int position) {
        return Integer.reverseBytes(source.getInt(position));
    }

    /** Whether a word starts a finished document. */
    static boolean isDocument(int word) {
        return word > 0;
    }

    static boolean isMetadata(int word) {
        return (word & METADATA) != 0;
    }

    static int bodyBytes(int word) {
        return word & LENGTH_MASK;
    }

    /** Where the next document can start after one that ends at a position. */
    static int aligned(int position) {
        return (position + WORD_BYTES - 1) & -WORD_BYTES;
    }
}
