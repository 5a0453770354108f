package dev.ordo.storage.journal;

import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the frames of one file during recovery. What it returns is valid until its next call. */
final class FrameReader implements AutoCloseable {
    private static final int SCAN_BYTES = 256 << 10;

    private final RandomAccessFile source;
    private final Path path;
    private final long length;
    private final long salt;
    private ByteBuffer buffer = ByteBuffer.allocate(Frame.BLOCK);

    FrameReader(JournalFile file, long salt) throws IOException {
        this.source = new RandomAccessFile(file.path().toFile(), "r");
        this.path = file.path();
        this.length = file.length();
        this.salt = salt;
    }

    @Nullable
    Frame header(int position) throws IOException {
        return Frame.parse(read(position, Frame.HEADER_BYTES), 0, salt);
    }

    /** The changes of the frame at a position, or null if it is not intact. */
    @Nullable
    List<Change> changes(Frame frame, int position) throws IOException {
        if ((long) position + frame.paddedBytes() > length) {
            return null;
        }
        return frame.changesIn(read(position + Frame.HEADER_BYTES, frame.bodyBytes()));
    }

    /** Whether any block from a position on starts a frame that is newer than a sequence number. */
    boolean hasFrameAfter(long sequence, int from) throws IOException {
        for (long position = from; position < length; position += SCAN_BYTES) {
            ByteBuffer blocks = read(position, SCAN_BYTES);
            for (int block = 0; block < blocks.limit(); block += Frame.BLOCK) {
                Frame frame = Frame.parse(blocks, block, salt);
                if (frame != null && frame.sequence() > sequence) {
                    return true;
                }
            }
        }
        return false;
    }

    private ByteBuffer read(long position, int bytes) throws IOException {
        if (buffer.capacity() < bytes) {
            buffer = ByteBuffer.allocate(bytes + bytes / 4);
        }
        try {
            return Disk.read(source, position, buffer.clear().limit(bytes));
        } catch (IOException e) {
            throw Disk.damageUnlessUnopened(path, e);
        }
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
