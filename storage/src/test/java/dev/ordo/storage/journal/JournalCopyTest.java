package dev.ordo.storage.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.storage.Bytes;
import dev.ordo.storage.DamagedDataException;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JournalCopyTest extends JournalFixture {
    private static final int SIZE = 5_000;

    @Test
    void aCopyHasEveryEntryFromBeforeItWhileFilesAreRecycled() {
        reopen();
        append(2, 3, SIZE); // Never checkpointed, and so copied forward.
        GroupLog log = journal.log(1);
        for (int round = 0; round < 15; round++) {
            long before = log.lastIndex();
            // Too few to lap the copy, however slow that is.
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
                append(1, 12, SIZE);
                log.truncatePrefix(log.lastIndex() - 10);
            });

            JournalInspection copy = JournalCopy.make(directory(), root.resolve("copy"));

            writer.join();
            assertThat(copy.lastIndex(1)).isGreaterThanOrEqualTo(before);
            assertThat(copy.lastIndex(2)).isEqualTo(3);
            for (long replica = 1; replica <= 2; replica++) {
                for (long index = copy.firstIndex(replica); index <= copy.lastIndex(replica); index++) {
                    assertThat(copy.entry(replica, index).data()).isEqualTo(data(index, SIZE));
                }
            }
        }
    }

    /** In an old file, at the start of the newest, and within the newest. */
    @ParameterizedTest
    @ValueSource(ints = {2, 9, 10})
    void rotIsNeverTakenForTheEnd(int rottenIndex) throws IOException {
        reopen();
        append(1, 12, SIZE);
        close();
        for (JournalFile file : Listing.load(directory()).orElseThrow().files()) {
            int position = Bytes.find(file.path(), data(rottenIndex, SIZE));
            if (position >= 0) {
                Bytes.flipBit(file.path(), position & -Frame.BLOCK);
            }
        }

        assertThatThrownBy(() -> JournalCopy.make(directory(), root.resolve("copy")))
                .isInstanceOf(DamagedDataException.class);
    }
}
