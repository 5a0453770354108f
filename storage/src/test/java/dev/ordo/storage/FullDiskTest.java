package dev.ordo.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ordo.storage.file.OutOfSpaceException;
import dev.ordo.storage.journal.GroupLog;
import dev.ordo.storage.journal.Journal;
import dev.ordo.storage.journal.JournalEntry;
import dev.ordo.storage.journal.JournalOptions;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.ShardLogOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Storage on a 64 MiB file system, whose reserve is 4 MiB and whose margin is 8. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FullDiskTest {
    private static final int MIB = 1 << 20;
    private static final ByteBuffer RECORD = Bytes.payload(new Random(1), 100_000);

    private final LogLines lines = new LogLines();
    private final AtomicBoolean checkpointAsked = new AtomicBoolean();
    private SmallDisk disk;
    private DataDirectory directory;
    private Journal journal;
    private ShardLog log;

    @BeforeEach
    void start(@TempDir Path mountPoint) throws IOException {
        disk = new SmallDisk(mountPoint, 64);
        open();
        await().until(() -> reserveBytes() == 4 * MIB);
    }

    @AfterEach
    void stop() throws IOException {
        try (LogLines detached = lines;
                SmallDisk unmounted = disk) {
            if (directory != null) {
                close();
            }
        }
    }

    @Test
    void theDiskIsLowBeforeItIsFullAndNoLongerOnceAReplicaIsDeleted() {
        while (disk.data().toFile().getUsableSpace() >= 8 * MIB) {
            assertThat(directory.space().isLow()).isFalse();
            log.append(0, 1, RECORD);
        }
        await().until(directory.space()::isLow);
        assertThat(reserveBytes()).isEqualTo(4 * MIB);

        log.close();
        directory.deleteReplica("a");
        await().until(() -> !directory.space().isLow());
        assertThat(lines.containing("nearly full")).hasSize(1);
    }

    @Test
    void whatIsInFlightFinishesFromTheReserveWhichComesBackWithTheSpace() throws IOException {
        disk.fill();
        for (int i = 0; i < 10; i++) {
            log.append(0, 1, RECORD);
        }
        new CheckpointFile(directory.replica("a")).store(log.mark().force());
        assertThat(directory.space().isLow()).isTrue();
        assertThat(reserveBytes()).isLessThan(3 * MIB);

        disk.free();
        await().until(() -> !directory.space().isLow());
        assertThat(reserveBytes()).isEqualTo(4 * MIB);
    }

    @Test
    void anAppendBeyondTheReserveWaitsWhileReadsAndDeletesGoOn() throws IOException {
        directory.replica("b");
        CompletableFuture<Void> appends = startWaitingAppends();

        assertThat(log.read(0, 1).get(0).payload()).isEqualTo(RECORD);
        new CheckpointFile(directory.replica("b")).store(new byte[10_000]);
        journal.remove(2);
        directory.deleteReplica("b");
        assertThat(appends).isNotDone();

        disk.free();
        appends.join();
        assertThat(log.read(0, Integer.MAX_VALUE)).hasSize(100).allMatch(read -> RECORD.equals(read.payload()));
        assertThat(lines.containing("Waiting for space")).hasSize(1);
    }

    @Test
    void aReplicaThatWaitsForSpaceCanBeDeletedToMakeSome() throws IOException {
        CompletableFuture<Void> appends = startWaitingAppends();

        directory.space().stopWaitingIn(List.of(directory.replica("a")));

        assertThatThrownBy(appends::join).hasCauseInstanceOf(OutOfSpaceException.class);
        log.close();
        directory.deleteReplica("a");
        assertThat(directory.replicas()).isEmpty();
    }

    @Test
    void stoppingEndsTheWaitAndTheNextStartWorksOnTheFullDisk() throws IOException {
        append(journal.log(1));
        CompletableFuture<Void> appends = startWaitingAppends();

        directory.space().stopWaiting();
        assertThatThrownBy(appends::join).hasCauseInstanceOf(OutOfSpaceException.class);
        long written = log.nextOffset();
        new CheckpointFile(directory.replica("a")).store(log.mark().force());
        close();
        disk.fill();

        open();
        assertThat(directory.space().isLow()).isTrue();
        assertThat(log.read(0, Integer.MAX_VALUE)).hasSize((int) written);
        assertThat(journal.log(1).read(1)).isEqualTo(RECORD);
        append(journal.log(1));
    }

    @Test
    void theJournalAsksForCheckpointsEarlyAndGoesOnInTheFilesThatItHas() throws IOException {
        append(journal.log(2)); // An idle group, which never answers.
        disk.fill();
        GroupLog busy = journal.log(1);
        while (busy.lastIndex() < 150) {
            append(busy);
            if (checkpointAsked.getAndSet(false)) {
                busy.truncatePrefix(busy.lastIndex() + 1);
            }
        }
        assertThat(journal.log(2).read(1)).isEqualTo(RECORD);
        assertThat(lines.containing("Waiting for space")).isEmpty();
    }

    @Test
    void anEntryThatOutgrowsItsFileWaitsInsteadOfFailingTheJournal() throws IOException {
        ByteBuffer large = Bytes.payload(new Random(2), 10 * MIB);
        disk.fill();
        CompletableFuture<Void> append = CompletableFuture.runAsync(
                () -> journal.log(1).append(List.of(new JournalEntry(1, 1, (byte) 0, large))));
        await().until(() -> !lines.containing("Waiting for space").isEmpty());

        disk.free();
        append.join();
        assertThat(journal.log(1).read(1)).isEqualTo(large);
    }

    private CompletableFuture<Void> startWaitingAppends() throws IOException {
        disk.fill();
        CompletableFuture<Void> appends = CompletableFuture.runAsync(() -> {
            while (log.nextOffset() < 100) {
                log.append(0, 1, RECORD);
            }
        });
        await().until(() -> !lines.containing("Waiting for space").isEmpty());
        return appends;
    }

    private static void append(GroupLog group) {
        group.append(List.of(new JournalEntry(group.lastIndex() + 1, 1, (byte) 0, RECORD)));
    }

    private long reserveBytes() {
        return disk.data().resolve("reserve").toFile().length();
    }

    private void open() {
        directory = DataDirectory.open(disk.data());
        journal = Journal.open(
                directory.journal(), new JournalOptions(2 * MIB, 512 * MIB), new RecentBytes(0), new QuietListener() {
                    @Override
                    public void checkpointNeeded(long replica) {
                        checkpointAsked.compareAndSet(false, replica == 1);
                    }
                });
        Path replica = directory.replica("a");
        log = ShardLog.open(
                replica,
                ShardLogOptions.DEFAULT,
                new RecentBytes(0),
                new CheckpointFile(replica).load().orElse(null));
    }

    private void close() {
        directory.space().stopWaiting();
        log.close();
        journal.close();
        directory.close();
    }
}
