package dev.ordo.storage.file;

import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;

/** Reads what the disk itself holds, and leaves the page cache as it is. For one thread. */
public final class UncachedReads {
    private static final int BLOCK = Blocks.BYTES;
    private static final int STEP = 256 << 10;

    private final ByteBuffer blocks = Blocks.buffer(STEP);

    /** Like {@link Disk#read(Path, long, int)}. Also fails on a file system that has no direct I/O. */
    public ByteBuffer read(Path file, long position, int length) throws IOException {
        ByteBuffer target = ByteBuffer.allocate(length);
        try (AsynchronousFileChannel channel = Disk.open(file, READ, Disk.DIRECT)) {
            while (target.hasRemaining()) {
                long at = position + target.position();
                int skip = (int) (at % BLOCK);
                blocks.clear().limit(Math.min(STEP, (skip + target.remaining() + BLOCK - 1) & -BLOCK));
                int read = channel.read(blocks, at - skip).get() - skip;
                if (read <= 0) {
                    break;
                }
                target.put(blocks.slice(skip, Math.min(read, target.remaining())));
            }
        } catch (ExecutionException | InterruptedException | UnsupportedOperationException e) {
            throw new IOException(e);
        }
        return target.flip();
    }
}
