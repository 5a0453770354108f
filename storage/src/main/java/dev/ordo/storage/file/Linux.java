package dev.ordo.storage.file;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import jnr.ffi.LibraryLoader;
import jnr.ffi.Platform;
import jnr.ffi.Runtime;
import org.jspecify.annotations.Nullable;

/**
 * The system calls for mapped files that Java lacks. On other systems they do nothing. Chronicle's own bindings lack
 * {@code posix_fadvise}, and do nothing on Linux too if they fail to load.
 */
public final class Linux {
    /** Public only so that the generated binding can implement it. */
    public interface LibC {
        int open(String path, int flags);

        int close(int descriptor);

        int fallocate(int descriptor, int mode, long position, long length);

        int posix_fadvise(int descriptor, long position, long length, int advice);

        int sync_file_range(int descriptor, long position, long length, int flags);

        int madvise(long address, long length, int advice);

        String strerror(int error);
    }

    private static final int O_RDWR = 2;
    private static final int FALLOC_FL_KEEP_SIZE = 1;
    private static final int FALLOC_FL_PUNCH_HOLE = 2;
    private static final int POSIX_FADV_DONTNEED = 4;
    private static final int SYNC_FILE_RANGE_WRITE = 2;
    private static final int MADV_DONTNEED = 4;
    private static final int MADV_HUGEPAGE = 14;
    private static final int MADV_NOHUGEPAGE = 15;
    private static final int EINTR = 4;
    private static final int ENOSPC = 28;
    private static final int EOPNOTSUPP = 95;
    private static final int EDQUOT = 122;

    private static final @Nullable LibC C = Platform.getNativePlatform().getOS() == Platform.OS.LINUX
            ? LibraryLoader.create(LibC.class).load(Platform.getNativePlatform().getStandardCLibraryName())
            : null;

    private Linux() {}

    /**
     * Reserves disk blocks for records, where the file system can, and waits for them if the disk is full. A store into
     * a mapping that finds none kills the process.
     */
    public static void allocate(Path file, long from, long to) {
        Room.take(file, Room.Claim.RECORDS, to - from, () -> tryAllocate(file, from, to));
    }

    static void tryAllocate(Path file, long from, long to) throws IOException {
        if (C != null) {
            withDescriptor(C, file, descriptor -> {
                int error;
                do {
                    error = C.fallocate(descriptor, FALLOC_FL_KEEP_SIZE, from, to - from) == 0 ? 0 : lastError();
                } while (error == EINTR);
                return error == EOPNOTSUPP ? 0 : error;
            });
        }
    }

    /** Gives up the disk blocks of a range, which then reads as zeros, where the file system can. */
    public static void deallocate(Path file, long from, long to) {
        if (C != null) {
            advise(
                    C,
                    file,
                    descriptor -> C.fallocate(descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, from, to - from));
        }
    }

    /** Java hides the error's number. Its text is in the user's language, so the C library is asked for the same text. */
    static boolean isOutOfSpace(IOException failure) {
        String message = String.valueOf(failure.getMessage());
        return C == null
                ? message.contains("No space left on device")
                : message.contains(C.strerror(ENOSPC)) || message.contains(C.strerror(EDQUOT));
    }

    /** Frees the cached pages of a range that are neither dirty nor mapped. */
    public static void evict(Path file, long from, long to) {
        if (C != null) {
            advise(C, file, descriptor -> C.posix_fadvise(descriptor, from, to - from, POSIX_FADV_DONTNEED));
        }
    }

    /** Starts writing a range to the disk, and does not wait. It makes nothing durable, and a force reports its errors. */
    public static void startWriting(Path file, long from, long to) {
        if (C != null) {
            advise(C, file, descriptor -> C.sync_file_range(descriptor, from, to - from, SYNC_FILE_RANGE_WRITE));
        }
    }

    /** Takes pages out of a shared mapping, which loses nothing. On any other memory this would erase data. */
    public static void detach(long address, long length) {
        if (C != null) {
            C.madvise(address, length, MADV_DONTNEED);
        }
    }

    /** Asks that a mapping be filled 2 MiB at a time, or no longer. */
    public static void useHugePages(long address, long length, boolean huge) {
        if (C != null) {
            C.madvise(address, length, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
        }
    }

    /** Runs a call that the kernel is free to ignore. */
    private static void advise(LibC c, Path file, IntConsumer call) {
        Disk.run(
                file,
                () -> withDescriptor(c, file, descriptor -> {
                    call.accept(descriptor);
                    return 0;
                }));
    }

    /** Runs a call that returns an error number, or 0. */
    private static void withDescriptor(LibC c, Path file, IntUnaryOperator call) throws IOException {
        int descriptor = c.open(file.toString(), O_RDWR);
        int error = descriptor < 0 ? lastError() : call.applyAsInt(descriptor);
        if (descriptor >= 0) {
            c.close(descriptor);
        }
        if (error != 0) {
            throw new IOException(c.strerror(error));
        }
    }

    private static int lastError() {
        return Runtime.getSystemRuntime().getLastError();
    }
}
