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
 * The system calls that Java lacks. On other systems they do nothing. Chronicle's own bindings lack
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

        int prctl(int option, long second, long third, long fourth, long fifth);

        int sched_getscheduler(int thread);

        int sched_setscheduler(int thread, int policy, int[] priority);

        String strerror(int error);
    }

    private static final int O_RDWR = 2;
    private static final int FALLOC_FL_KEEP_SIZE = 1;
    private static final int FALLOC_FL_PUNCH_HOLE = 2;
    private static final int POSIX_FADV_DONTNEED = 4;
    private static final int SYNC_FILE_RANGE_WRITE = 2;
    private static final int MADV_DONTNEED = 4;
    private static final int MADV_RANDOM = 1;
    private static final int PR_FUTEX_HASH = 78;
    private static final int PR_FUTEX_HASH_SET_SLOTS = 1;
    private static final int SCHED_OTHER = 0;
    private static final int SCHED_BATCH = 3;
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

    /** Asks that a store into a mapping bring in its own page alone, and not hundreds of zeroed ones around it. */
    public static void avoidReadAhead(long address, long length) {
        if (C != null) {
            C.madvise(address, length, MADV_RANDOM);
        }
    }

    /**
     * Sizes the table in which the kernel keeps this process's sleeping threads. Since Linux 6.17 that goes by the number
     * of cores, so among thousands of threads each wake-up searches a long list. Older kernels refuse, and need none.
     */
    public static void expectThreads(int powerOfTwo) {
        if (C != null) {
            C.prctl(PR_FUTEX_HASH, PR_FUTEX_HASH_SET_SLOTS, powerOfTwo, 0, 0);
        }
    }

    /**
     * Runs a step whose new threads, when they are woken, wait for a free core or the end of a time slice. They get as
     * much time as others, but the thread that wakes them goes on and can wake more, so that work is done in batches.
     */
    public static void withPatientThreads(Runnable step) {
        if (C == null || C.sched_getscheduler(0) != SCHED_OTHER) {
            step.run();
            return;
        }
        C.sched_setscheduler(0, SCHED_BATCH, new int[1]);
        try {
            step.run();
        } finally {
            C.sched_setscheduler(0, SCHED_OTHER, new int[1]);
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
