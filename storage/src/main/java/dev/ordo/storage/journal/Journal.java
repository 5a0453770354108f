package dev.ordo.storage.journal;

import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.file.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;

/** The Raft entries and votes of all groups on a broker. Thread-safe. */
public final class Journal implements AutoCloseable {
    /** Called with no lock held, but others wait meanwhile: return at once, and neither write to the journal nor close it. */
    public interface Listener {
        /**
         * The group's entries keep an old file from being recycled: checkpoint it, then truncate its prefix. Repeated
         * while that holds, also for a group that nobody has opened.
         */
        void checkpointNeeded(long replica);

        /** One shared write and its fsync are done. */
        void written(int bytes, int changes, long nanos);

        /** Called once. Every write fails from now on, so the broker must stop. */
        void failed(Throwable cause);
    }

    private final Groups groups = new Groups();
    private final Semaphore chores = new Semaphore(0);
    private final AtomicBoolean closed = new AtomicBoolean();
    private final RecentBytes recent;

    private final FileRing ring;
    private final FrameWriter writer;
    private final GroupCommit commits;
    private final Throttle throttle;
    private final Housekeeper housekeeper;

    private Journal(Path directory, JournalOptions options, RecentBytes recent, Listener listener) {
        this.recent = recent;
        FileList list = new FileList(directory);

        ring = new FileRing(list, options);
        Recovery.End end = Disk.call(directory, new Recovery(list, ring, groups)::run);
        if (end.file() == null) {
            ring.requireSpare();
        }
        writer = new FrameWriter(ring, groups, list.salt(), end, listener, chores::release);
        commits = new GroupCommit(writer::write, listener::failed);
        throttle = new Throttle(ring, options);
        Reclaimer reclaimer = new Reclaimer(ring, groups, commits, writer, options, listener::checkpointNeeded);
        housekeeper = new Housekeeper(ring, groups, commits, writer, reclaimer, throttle, chores);
    }

    /**
     * Opens or creates a journal. A write that a crash left unfinished is cut.
     *
     * @throws DamagedDataException if something that was acknowledged is damaged or missing
     */
    public static Journal open(Path directory, JournalOptions options, RecentBytes recent, Listener listener) {
        Journal journal = new Journal(directory, options, recent, listener);
        journal.housekeeper.start();
        return journal;
    }

    /** The log of a replica, empty if the number is new. A number must never be used for a second replica. */
    public GroupLog log(long replica) {
        return new GroupLog(groups.get(replica), commits, throttle, ring, recent, chores::release);
    }

    /** Drops a replica's entries and vote, and durably remembers for ever that it was removed. */
    public void remove(long replica) {
        if (!isRemoved(replica)) {
            commits.commit(List.of(Change.marker(Change.Type.REMOVAL, replica, 0)));
            chores.release();
        }
    }

    public boolean isRemoved(long replica) {
        return groups.isRemoved(replica);
    }

    /** The size of all files, spare ones included. */
    public long bytesOnDisk() {
        return ring.bytesOnDisk();
    }

    /** Finishes the writes that are under way, and seals the end. */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        housekeeper.stop();
        commits.close(() -> {
            try {
                if (!commits.hasFailed() && !writer.isSealed()) {
                    writer.write(List.of());
                }
            } finally {
                writer.close();
            }
        });
    }
}
