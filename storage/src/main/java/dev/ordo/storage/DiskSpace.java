package dev.ordo.storage;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ordo.storage.file.Room;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches the free space of a data directory, on a thread of its own.
 *
 * <p>Refusing appends while {@link #isLow} keeps Ordo from filling the disk. If another program fills it, storage draws
 * on a reserve file, and when that is spent its calls wait for space instead of failing.
 */
public final class DiskSpace {
    private static final Logger LOG = LoggerFactory.getLogger(DiskSpace.class);
    private static final long PAUSE_AFTER_FAILURE_MILLIS = 1000;

    private final Room room;
    private final CountDownLatch closing = new CountDownLatch(1);
    private volatile CompletableFuture<Void> watching = CompletableFuture.completedFuture(null);
    private boolean failureLogged;

    private DiskSpace(Path root) {
        room = new Room(root);
    }

    /** Covers the opening of a directory, and makes its reserve only once that has succeeded. */
    static <T> T watchAfter(Path root, Function<DiskSpace, T> opening) {
        DiskSpace space = new DiskSpace(root);
        try {
            T opened = opening.apply(space);
            space.startWatching();
            return opened;
        } catch (RuntimeException e) {
            space.close();
            throw e;
        }
    }

    private void startWatching() {
        watching = CompletableFuture.runAsync(this::watch, task -> {
            Thread thread = new Thread(task, "ordo-disk-space");
            thread.setDaemon(true);
            thread.start();
        });
    }

    /** Whether appends must be refused. Reads one field, so an event loop may call it. */
    public boolean isLow() {
        return room.isLow();
    }

    /** Makes the calls that wait for space fail, now and from now on. Call it first when stopping. */
    public void stopWaiting() {
        room.endWaits();
    }

    /** The same for the folders of replicas that are about to be deleted, whose waiting could hold up just that. */
    public void stopWaitingIn(List<Path> folders) {
        room.endWaitsIn(folders);
    }

    private void watch() {
        try {
            long pauseMillis = 0;
            while (!closing.await(pauseMillis, MILLISECONDS)) {
                pauseMillis = refresh();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private long refresh() {
        try {
            return room.refresh();
        } catch (UncheckedIOException e) {
            if (!failureLogged) {
                LOG.warn("Cannot keep a reserve of disk space. {}", e.getMessage());
            }
            failureLogged = true;
            return PAUSE_AFTER_FAILURE_MILLIS;
        }
    }

    void close() {
        closing.countDown();
        room.close();
        watching.join();
    }
}
