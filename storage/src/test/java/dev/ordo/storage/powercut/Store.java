package dev.ordo.storage.powercut;

import dev.ordo.storage.DataDirectory;
import dev.ordo.storage.QuietListener;
import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.journal.Journal;
import dev.ordo.storage.journal.JournalOptions;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** A broker's storage: its data directory, its journal and its replicas. */
final class Store implements AutoCloseable {
    private static final JournalOptions OPTIONS = new JournalOptions(32 << 10, 128 << 10);

    final Map<Long, Replica> replicas = new TreeMap<>();

    /** Folders that a removal has not yet deleted. They must still be whole. */
    final Map<Long, Replica> doomed = new TreeMap<>();

    private DataDirectory directory;
    private Journal journal;

    void open(Path mountPoint) {
        directory = DataDirectory.open(mountPoint.resolve("data"));
        journal = Journal.open(directory.journal(), OPTIONS, new RecentBytes(0), new QuietListener());
        directory.replicas().forEach(name -> openReplica(Long.parseLong(name)));
    }

    void openReplica(long number) {
        Replica replica = new Replica(number, directory.replica(Long.toString(number)), journal.log(number));
        (journal.isRemoved(number) ? doomed : replicas).put(number, replica);
    }

    long startCount() {
        return directory.startCount();
    }

    boolean isRemoved(long number) {
        return journal.isRemoved(number);
    }

    void remove(long number) {
        (doomed.containsKey(number) ? doomed : replicas).remove(number).close();
        journal.remove(number);
        directory.deleteReplica(Long.toString(number));
    }

    @Override
    public void close() {
        try (DataDirectory closedLast = directory;
                Journal closedBefore = journal) {
            replicas.values().forEach(Replica::close);
            doomed.values().forEach(Replica::close);
        }
    }
}
