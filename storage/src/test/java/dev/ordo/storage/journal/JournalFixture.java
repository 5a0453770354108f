package dev.ordo.storage.journal;

import dev.ordo.storage.Bytes;
import dev.ordo.storage.RecentBytes;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A small journal that records what it tells its listener. */
abstract class JournalFixture implements Journal.Listener {
    static final int FILE_BYTES = 64 << 10;
    static final JournalOptions OPTIONS = new JournalOptions(FILE_BYTES, 8 * FILE_BYTES);

    @TempDir
    Path root;

    final Set<Long> asked = ConcurrentHashMap.newKeySet();
    final List<Throwable> failures = new CopyOnWriteArrayList<>();
    Journal journal;

    static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofSeconds(30)).pollInterval(Duration.ofMillis(5));
    }

    Path directory() {
        return root.resolve("journal");
    }

    void reopen() {
        open(directory());
    }

    void open(Path directory) {
        close();
        journal = Journal.open(directory, OPTIONS, new RecentBytes(100_000), this);
    }

    @AfterEach
    void close() {
        if (journal != null) {
            journal.close();
        }
    }

    /** The data that {@link #append} gives an entry. */
    static ByteBuffer data(long index, int size) {
        return Bytes.payload(new Random(index), size);
    }

    void append(long replica, int count, int size) {
        GroupLog log = journal.log(replica);
        for (int i = 0; i < count; i++) {
            long index = log.lastIndex() + 1;
            log.append(List.of(new JournalEntry(index, 1, (byte) 0, data(index, size))));
        }
    }

    @Override
    public void checkpointNeeded(long replica) {
        asked.add(replica);
    }

    @Override
    public void written(int bytes, int changes, long nanos) {}

    @Override
    public void failed(Throwable cause) {
        failures.add(cause);
    }
}
