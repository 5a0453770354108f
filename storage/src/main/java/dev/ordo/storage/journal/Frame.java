package dev.ordo.storage.journal;

import dev.ordo.storage.file.Blocks;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The header of one write to the journal. Its changes follow it. A frame with none is a seal: it proves that the frame
 * before it was once complete.
 *
 * @param sequence one more than that of the frame before, so that what a recycled file still holds never reads as live
 * @param oldestNeeded the sequence number at which a replay must start
 * @param digest the checksum of the changes' checksums, which ties them to this frame without a second pass over them
 */
record Frame(long sequence, long oldestNeeded, int bodyBytes, int digest) {
    /** Each frame starts on a fresh block, so that a torn write cannot harm an earlier, acknowledged one. */
    static final int BLOCK = Blocks.BYTES;

    static final int HEADER_BYTES = 28;

    static Frame of(long sequence, long oldestNeeded, List<Change> changes) {
        int bodyBytes = 0;
        ByteBuffer checksums = ByteBuffer.allocate(changes.size() * Integer.BYTES);
        for (Change change : changes) {
            bodyBytes += change.size();
            checksums.putInt(change.checksum());
        }
        CRC32C digest = new CRC32C();
        digest.update(checksums.flip());
        return new Frame(sequence, oldestNeeded, bodyBytes, (int) digest.getValue());
    }

    /** The header at a position of a buffer, or null if there is no intact one. */
    static @Nullable Frame parse(ByteBuffer source, int position, long salt) {
        if (source.limit() - position < HEADER_BYTES) {
            return null;
        }
        ByteBuffer header = source.slice(position, HEADER_BYTES);
        if (header.getInt() != checksum(header, salt)) {
            return null;
        }
        Frame frame = new Frame(header.getLong(), header.getLong(), header.getInt(), header.getInt());
        return frame.sequence > 0 && frame.bodyBytes >= 0 ? frame : null;
    }

    ByteBuffer encode(long salt) {
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
        header.putInt(0)
                .putLong(sequence)
                .putLong(oldestNeeded)
                .putInt(bodyBytes)
                .putInt(digest);
        return header.putInt(0, checksum(header, salt)).flip();
    }

    /** The salt is the journal's secret. Without it, a producer could send a record that passes for a header. */
    private static int checksum(ByteBuffer header, long salt) {
        CRC32C crc = new CRC32C();
        crc.update(ByteBuffer.allocate(Long.BYTES).putLong(0, salt));
        crc.update(header.slice(Integer.BYTES, HEADER_BYTES - Integer.BYTES));
        return (int) crc.getValue();
    }

    /** The changes in a body, or null unless they are exactly those that this header was written with. */
    @Nullable
    List<Change> changesIn(ByteBuffer body) {
        List<Change> changes = new ArrayList<>();
        while (body.hasRemaining()) {
            Change change = Change.parse(body);
            if (change == null) {
                return null;
            }
            changes.add(change);
        }
        return equals(of(sequence, oldestNeeded, changes)) ? changes : null;
    }

    /** The bytes from this frame's start to the next one's. */
    int paddedBytes() {
        return (HEADER_BYTES + bodyBytes + BLOCK - 1) & -BLOCK;
    }
}
