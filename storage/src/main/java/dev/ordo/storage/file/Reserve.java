package dev.ordo.storage.file;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/**
 * A file that only holds disk blocks. They are given up as they are needed and no sooner, because a program that has
 * filled the disk is likely to take whatever becomes free.
 */
final class Reserve {
    /** Also pays for the blocks that a file system needs to keep track of the others. */
    private static final long EXTRA_BYTES = 64 << 10;

    private final Path file;

    /** Until it is allocated here, it may be a sparse copy from a backup. */
    private boolean allocated;

    Reserve(Path file) {
        this.file = file;
    }

    long bytes() {
        return file.toFile().length();
    }

    /** Frees enough for a write, as far as that leaves some bytes held, and says whether it freed anything. */
    synchronized boolean release(long neededBytes, long keptBytes) throws IOException {
        long held = bytes();
        if (held <= keptBytes) {
            return false;
        }
        setLength(Math.max(keptBytes, held - neededBytes - EXTRA_BYTES));
        return true;
    }

    /** Grows to a size, and says whether there was room. */
    synchronized boolean fill(long wantedBytes) throws IOException {
        long held = bytes();
        if (wantedBytes == 0 || (allocated && held >= wantedBytes)) {
            return true;
        }
        try {
            setLength(held);
            Linux.tryAllocate(file, 0, wantedBytes);
            setLength(wantedBytes);
            allocated = true;
            return true;
        } catch (IOException e) {
            if (!Linux.isOutOfSpace(e)) {
                throw e;
            }
            if (file.toFile().exists()) {
                setLength(held); // A failed allocation keeps what it got.
            }
            return false;
        }
    }

    private void setLength(long bytes) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(bytes);
        }
    }
}
