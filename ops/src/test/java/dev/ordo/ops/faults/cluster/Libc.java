package dev.ordo.ops.faults.cluster;

import jnr.ffi.LibraryLoader;
import jnr.ffi.Platform;
import jnr.ffi.byref.IntByReference;

/** The system calls of a power cut. Public only so that the generated binding can implement it. */
public interface Libc {
    static Libc load() {
        return LibraryLoader.create(Libc.class)
                .load(Platform.getNativePlatform().getStandardCLibraryName());
    }

    int open(String path, int flags);

    int ioctl(int descriptor, long request, IntByReference argument);

    int close(int descriptor);
}
