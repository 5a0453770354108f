package dev.ordo.ops.terminal;

import jnr.ffi.LibraryLoader;
import jnr.ffi.Platform;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Tells, without writing to it, whether the pipe on standard output has lost its reader. */
public final class OutputPipe {
    /** Public only so that the generated binding can implement it. */
    public interface LibC {
        int poll(int[] descriptorAndEvents, long count, int timeoutMillis);
    }

    private static final int STANDARD_OUTPUT = 1;
    private static final @Nullable LibC C = load();

    private OutputPipe() {}

    /** False where that cannot be told, and then the next write finds out. */
    static boolean isBroken() {
        // With no events asked for, only an error or a hang-up counts.
        return C != null && C.poll(new int[] {STANDARD_OUTPUT, 0}, 1, 0) > 0;
    }

    private static @Nullable LibC load() {
        Platform platform = Platform.getNativePlatform();
        try {
            return platform.getOS() == Platform.OS.LINUX
                    ? LibraryLoader.create(LibC.class).failImmediately().load(platform.getStandardCLibraryName())
                    : null;
        } catch (LinkageError e) {
            LoggerFactory.getLogger(OutputPipe.class).debug("The C library cannot be called", e);
            return null;
        }
    }
}
