package dev.ordo.storage.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JournalTest extends JournalFixture {
    @BeforeEach
    void start() {
        reopen();
    }

    @Test
    void theLargestEntryAndABatchOfManyFilesSurviveARestart() {

        journal.log(1)
                .append(LongStream.rangeClosed(1, 40)
                        .mapToObj(index -> new JournalEntry(index, 1, (byte) 0, data(index, 9000)))
                        .toList());
        append(1, 1, 32 << 20);
        reopen();

        assertThat(journal.log(1).read(40)).isEqualTo(data(40, 9000));
        assertThat(journal.log(1).read(41)).isEqualTo(data(41, 32 << 20));
    }

    @Test
    void aGapOrARemovedReplicaIsRefusedAndHarmsNothing() {
        JournalEntry second = new JournalEntry(2, 1, (byte) 0, ByteBuffer.allocate(1));
        assertThatThrownBy(() -> journal.log(1).append(List.of(second))).hasMessageContaining("needs entry 1");
        journal.remove(2);
        assertThatThrownBy(() -> journal.log(2).saveVote(new Vote(1, "x"))).hasMessageContaining("removed");
        append(1, 1, 10);
        assertThat(failures).isEmpty();
    }

    @Test
    void onlyLeadersKeepDataInMemory() {
        GroupLog log = journal.log(1);
        append(1, 1, 10);
        log.keepRecent(true);
        append(1, 1, 10);
        assertThat(log.inMemory(1)).isFalse();
        assertThat(log.inMemory(2)).isTrue();
        log.read(2).get(new byte[10]);
        assertThat(log.read(2)).isEqualTo(data(2, 10));
    }

    @Test
    void truncatedEntriesStayReadableUntilTheirFileIsRecycled() {
        GroupLog log = journal.log(1);
        append(1, 3, 100);
        log.truncatePrefix(1000);
        append(1, 1, 100);
        assertThat(log.term(3)).isEqualTo(1);
        assertThat(log.read(3)).isEqualTo(data(3, 100));

        await().until(() -> {
            append(1, 5, 20_000);
            log.truncatePrefix(log.lastIndex());
            return log.term(3) == 0;
        });
        assertThat(log.read(3)).isNull();
    }

    @Test
    void anInterruptedCallerWritesAndReadsLikeAnyOther() {
        Thread.currentThread().interrupt();
        append(1, 40, 5000);
        ByteBuffer read = journal.log(1).read(40);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(read).isEqualTo(data(40, 5000));
        assertThat(failures).isEmpty();
    }

    @Test
    void idleGroupsNeverPinTheJournal() {
        append(2, 3, 100);
        journal.log(2).truncatePrefix(2);
        journal.log(2).saveVote(new Vote(7, "b"));
        journal.remove(3);

        GroupLog busy = journal.log(1);
        for (int i = 0; i < 1000; i++) {
            append(1, 1, 12_000);
            if (asked.remove(1L)) {
                busy.truncatePrefix(busy.lastIndex());
            }
            assertThat(journal.bytesOnDisk()).isLessThan(4 * OPTIONS.budgetBytes());
        }
        assertThat(asked).contains(2L);

        reopen();
        assertThat(journal.log(2).firstIndex()).isEqualTo(2);
        assertThat(journal.log(2).read(3)).isEqualTo(data(3, 100));
        assertThat(journal.log(2).vote()).isEqualTo(new Vote(7, "b"));
        assertThat(journal.isRemoved(3)).isTrue();
    }

    @Test
    void aLongTailWithNoQuorumIsCopiedForwardAfterItsGrace() {
        append(2, 10, 12_000);
        append(1, 30, 12_000);
        journal.log(1).truncatePrefix(31);
        await().until(() -> {
            append(1, 1, 12_000);
            journal.log(1).truncatePrefix(journal.log(1).lastIndex() + 1);
            return journal.log(1).read(1) == null;
        });
        reopen();
        for (long index = 1; index <= 10; index++) {
            assertThat(journal.log(2).read(index)).isEqualTo(data(index, 12_000));
        }
    }

    @Test
    void aJournalFullOfLiveEntriesGoesOnAndShrinksLater() {
        append(1, 30, 30_000);
        assertThat(journal.bytesOnDisk()).isGreaterThan(OPTIONS.budgetBytes());
        journal.log(1).truncatePrefix(31);
        await().until(() -> journal.bytesOnDisk() <= OPTIONS.budgetBytes());
    }

    @Test
    void manyWritersReadTheirOwnEntriesWhileFilesAreRecycled() {
        List<CompletableFuture<Void>> writers = LongStream.range(0, 8)
                .mapToObj(replica ->
                        CompletableFuture.runAsync(() -> writeAndRead(replica), task -> new Thread(task).start()))
                .toList();
        writers.forEach(CompletableFuture::join);
        reopen();
        for (long replica = 0; replica < 8; replica++) {
            assertThat(journal.log(replica).read(300)).isEqualTo(data(300, 500));
            assertThat(journal.log(replica).vote().term()).isEqualTo(300);
        }
    }

    private void writeAndRead(long replica) {
        GroupLog log = journal.log(replica);
        for (long index = 1; index <= 300; index++) {
            append(replica, 1, 500);
            assertThat(log.read(log.firstIndex())).isEqualTo(data(log.firstIndex(), 500));
            if (index % 10 == 0) {
                log.saveVote(new Vote(index, "me"));
                log.truncatePrefix(replica == 0 ? index - 50 : index);
            }
        }
    }
}
