package dev.ordo.storage.file;

import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;

/** Whole blocks of a file, which is what direct I/O takes. */
public final class Blocks {
    public static final int BYTES = 4096;

    private static final int BUFFER_BYTES = 512 << 10;

    /** A thousand shards share a few buffers. That also bounds how much the journal's next fsync can queue behind. */
    private static final Semaphore WRITERS = new Semaphore(8);

    private static final Deque<ByteBuffer> SPARE_BUFFERS = new ConcurrentLinkedDeque<>();

    private Blocks() {}

    /** A buffer that direct I/O accepts. */
    public static ByteBuffer buffer(int bytes) {
        return ByteBuffer.allocateDirect(bytes + BYTES).alignedSlice(BYTES).slice(0, bytes);
    }

    /** Opens a file for writes past the page cache, where the file system has them. */
    public static AsynchronousFileChannel openUncached(Path file) throws IOException {
        try {
            return Disk.open(file, WRITE, Disk.DIRECT);
        } catch (IOException | UnsupportedOperationException noDirectIo) {
            return Disk.open(file, WRITE);
        }
    }

    /** Writes whole blocks from any buffer into a file that exists. Even uncached, they are durable only once forced. */
    public static void write(Path file, long position, ByteBuffer blocks, boolean cached) throws IOException {
        WRITERS.acquireUninterruptibly();
        ByteBuffer buffer = requireNonNullElseGet(SPARE_BUFFERS.pollFirst(), () -> buffer(BUFFER_BYTES));
        try (AsynchronousFileChannel channel = cached ? Disk.open(file, WRITE) : openUncached(file)) {
            for (int done = 0; done < blocks.remaining(); done += BUFFER_BYTES) {
                int length = Math.min(BUFFER_BYTES, blocks.remaining() - done);
                buffer.clear().put(0, blocks, blocks.position() + done, length).limit(length);
                Disk.write(channel, buffer, position + done);
            }
        } finally {
            SPARE_BUFFERS.addFirst(buffer);
            WRITERS.release();
        }
    }
}
