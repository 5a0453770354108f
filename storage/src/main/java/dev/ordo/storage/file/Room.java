package dev.ordo.storage.file;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The disk space of one data directory: how much is free, its reserve, and the steps that wait for more. It is found by
 * path, so that whatever writes in the directory is covered. Outside of any, a step that finds no space just fails.
 */
public final class Room implements AutoCloseable {
    /** What a step may do when the disk is full. */
    public enum Claim {
        /** Fail, with an {@link OutOfSpaceException}. */
        OPTIONAL,
        /** Take up to three quarters of the reserve, and then wait. */
        RECORDS,
        /** Take all of the reserve, and then wait. Starting and deleting need only such steps. */
        BOOKKEEPING
    }

    /** Native libraries are unpacked into the temporary folder, which is often on the same disk. */
    private static final long START_BYTES = 2 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(Room.class);
    private static final long RETRY_MILLIS = 100;
    private static final List<Room> OPEN = new CopyOnWriteArrayList<>();

    private final Path root;
    private final Reserve reserve;
    private volatile SpacePolicy policy;
    private volatile long freeBytes;
    private volatile boolean low;

    // Guarded by this.
    private boolean ranOutSinceMeasured;
    private boolean waitLogged;
    private boolean waitsEnded;
    private List<Path> abandoned = List.of();

    /** Covers a directory until it is closed. Creates nothing yet. */
    public Room(Path root) {
        this.root = root;
        reserve = new Reserve(root.resolve("reserve"));
        policy = SpacePolicy.forFileSystemOf(root.toFile().getTotalSpace());
        if (root.toFile().getUsableSpace() < START_BYTES) {
            Disk.run(root, () -> reserve.release(START_BYTES, 0));
        }
        freeBytes = measureFreeBytes();
        judge(true);
        OPEN.add(this);
    }

    private static @Nullable Room around(Path path) {
        for (Room room : OPEN) {
            if (path.startsWith(room.root)) {
                return room;
            }
        }
        return null;
    }

    /** Whether this many more bytes can be written at a path without bringing appends to a halt. */
    public static boolean canSpare(Path path, long bytes) {
        Room room = around(path);
        return room == null || (!room.low && !room.policy.isLow(room.freeBytes - bytes, false));
    }

    public static boolean isLowAt(Path path) {
        Room room = around(path);
        return room != null && room.low;
    }

    /** Runs a step that takes about this many bytes, again and again while it finds no space. It must force nothing. */
    public static void take(Path subject, Claim claim, long bytes, Disk.Action step) {
        Disk.run(subject, () -> {
            while (true) {
                try {
                    step.run();
                    return;
                } catch (IOException e) {
                    if (!Linux.isOutOfSpace(e)) {
                        throw e;
                    }
                    Room room = around(subject);
                    if (room == null || !room.makeSpace(subject, claim, bytes)) {
                        throw new OutOfSpaceException(subject, e);
                    }
                }
            }
        });
    }

    /** Says whether to try again. */
    private boolean makeSpace(Path subject, Claim claim, long bytes) throws IOException {
        ranOut();
        long keptBytes = claim == Claim.RECORDS ? policy.reserveBytes() / 4 : 0;
        return claim != Claim.OPTIONAL && (reserve.release(bytes, keptBytes) || pause(subject));
    }

    private synchronized void ranOut() {
        ranOutSinceMeasured = true;
        setLow(true);
    }

    @SuppressWarnings("WaitNotInLoop") // The loop is the caller's, whose step is the condition.
    private synchronized boolean pause(Path subject) {
        if (waitsEnded || abandoned.stream().anyMatch(subject::startsWith)) {
            return false;
        }
        if (!waitLogged) {
            LOG.error("The disk is full and the reserve is spent. Waiting for space to write {}", subject);
            waitLogged = true;
        }
        boolean interrupted = Thread.interrupted();
        try {
            wait(RETRY_MILLIS);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return true;
    }

    public boolean isLow() {
        return low;
    }

    /** Measures the disk and refills the reserve if it can. Returns the milliseconds until that is due again. */
    public long refresh() {
        policy = SpacePolicy.forFileSystemOf(root.toFile().getTotalSpace());
        freeBytes = measureFreeBytes();
        // Under a quota the disk looks empty, and only the reserve tells that it is not.
        judge(policy.canRefillReserve(freeBytes) && Disk.call(root, () -> reserve.fill(policy.reserveBytes())));
        return policy.pauseMillis(freeBytes, low);
    }

    private long measureFreeBytes() {
        return root.toFile().getUsableSpace() + reserve.bytes() - policy.reserveBytes();
    }

    private synchronized void judge(boolean reserveIsWhole) {
        setLow(ranOutSinceMeasured || !reserveIsWhole || policy.isLow(freeBytes, low));
        ranOutSinceMeasured = false;
    }

    private synchronized void setLow(boolean lowNow) {
        if (lowNow && !low) {
            LOG.warn(
                    "The disk of {} is nearly full. Appends are refused until {} MiB are free: delete data, or add space",
                    root,
                    (policy.resumeBytes() + Math.max(0, policy.reserveBytes() - reserve.bytes())) / (1 << 20) + 1);
        } else if (low && !lowNow) {
            LOG.info("The disk of {} has room again", root);
            waitLogged = false;
        }
        low = lowNow;
    }

    /** Makes steps fail instead of waiting, those that wait now included. They can still use the reserve. */
    public synchronized void endWaits() {
        waitsEnded = true;
        notifyAll();
    }

    /** The same, for the steps in these folders alone, until it is called again. */
    public synchronized void endWaitsIn(List<Path> folders) {
        abandoned = List.copyOf(folders);
        notifyAll();
    }

    @Override
    public void close() {
        endWaits();
        OPEN.remove(this);
    }
}
