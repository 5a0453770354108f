package dev.ordo.ops.faults.cluster;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import jnr.ffi.byref.IntByReference;

/** An ext4 image on a loop device, whose power can be cut. Linux only, and as root. */
public final class LoopDisk implements AutoCloseable {
    private static final long SPARSE_BYTES = 16L << 30;
    /** Leaves ext4 no reason of its own to write: no commit on a timer, and no flush when a file is renamed. */
    private static final String OPTIONS = "loop,commit=3600,noauto_da_alloc,noinit_itable";

    private static final long EXT4_IOC_SHUTDOWN = 0x8004587DL;
    private static final int WITHOUT_FLUSHING_THE_LOG = 2;
    private static final int O_RDONLY = 0;
    private static final Libc C = Libc.load();

    private final Path image;
    private final Path mountPoint;
    /** Null while unmounted. Unmounting detaches it. */
    private Path device;

    public LoopDisk(Path mountPoint) throws IOException {
        this.mountPoint = Files.createDirectories(mountPoint);
        image = mountPoint.resolveSibling(mountPoint.getFileName() + ".img");
        try (RandomAccessFile file = new RandomAccessFile(image.toFile(), "rw")) {
            file.setLength(SPARSE_BYTES);
        }
        Commands.run("mkfs.ext4", "-q", "-b", "4096", "-E", "lazy_itable_init=1,lazy_journal_init=1", image);
        mount();
    }

    public synchronized void sync() {
        Commands.run("sync", "--file-system", mountPoint);
    }

    /** From here on nothing reaches the image, and what was not forced never will. */
    public void cutPower() throws IOException {
        shutDownThrough(mountPoint);
    }

    synchronized void shutDownThrough(Path directory) throws IOException {
        int descriptor = C.open(directory.toString(), O_RDONLY);
        if (descriptor < 0) {
            throw new IOException("cannot open " + directory);
        }
        try {
            // The call stops whichever file system holds the descriptor. With nothing mounted, that is the machine's.
            Object holder = Files.getAttribute(Path.of("/proc/self/fd/" + descriptor), "unix:dev");
            if (device == null || !holder.equals(Files.getAttribute(device, "unix:rdev"))) {
                throw new IllegalStateException(directory + " is not on the loop device of " + image);
            }
            if (C.ioctl(descriptor, EXT4_IOC_SHUTDOWN, new IntByReference(WITHOUT_FLUSHING_THE_LOG)) != 0) {
                throw new IOException("cannot shut down " + directory);
            }
        } finally {
            C.close(descriptor);
        }
    }

    /** Drops the page cache and replays ext4's own journal, as a boot does. No process may still use the disk. */
    public synchronized void restorePower() {
        close();
        mount();
    }

    private void mount() {
        Commands.run("mount", "-t", "ext4", "-o", OPTIONS, image, mountPoint);
        device = Path.of(Commands.run("losetup", "--noheadings", "--output", "NAME", "--associated", image));
    }

    @Override
    public synchronized void close() {
        if (device != null) {
            Commands.run("umount", mountPoint);
            device = null;
        }
    }
}
