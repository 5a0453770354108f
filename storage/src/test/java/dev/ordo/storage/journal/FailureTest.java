package dev.ordo.storage.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.storage.file.Disk;
import dev.ordo.storage.file.Forces;
import dev.ordo.storage.file.Room;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailureTest extends JournalFixture {
    @ParameterizedTest
    @ValueSource(strings = {"Input/output error", "No space left on device"})
    void aFailedFsyncIsNeverRetriedAndStopsTheJournalForGood(String error) {
        reopen();
        append(1, 1, 10);
        AtomicInteger attempts = new AtomicInteger();
        try (Forces failingOnce = new Forces(path -> {
            if (attempts.incrementAndGet() == 1) {
                throw new IOException(error);
            }
        })) {
            assertEveryWriteFails(error);
            close();
        }
        assertThat(attempts).hasValue(1);

        reopen();
        assertThat(journal.log(1).read(1)).isEqualTo(data(1, 10));
    }

    @Test
    void aFailedWriteStopsTheJournalForGood() throws IOException {
        reopen();
        Path file = directory().resolve("1.journal");
        Path aside = Files.move(file, root.resolve("aside"));
        assertThatThrownBy(() -> append(1, 1, 10)).isInstanceOf(UncheckedIOException.class);
        Files.move(aside, file);

        assertEveryWriteFails("1.journal");
    }

    @Test
    void aFailedFsyncOfASpareFileStopsTheJournalToo() {
        reopen();
        try (Forces failing = new Forces(path -> {
            if (path.endsWith("2.journal")) {
                throw new IOException("Input/output error");
            }
        })) {
            append(1, 1, FILE_BYTES / 2);
            await().until(() -> !failures.isEmpty());
        }
        assertEveryWriteFails("Input/output error");
    }

    @Test
    void aFileThatTheListMayNameIsNotDeletedByTheNextAttempt() {
        FileList list = new FileList(directory());
        AtomicInteger folderForces = new AtomicInteger();
        try (Forces failingAfterTheRename = new Forces(path -> {
            if (path.equals(directory()) && folderForces.incrementAndGet() >= 2) {
                throw new IOException("Input/output error");
            }
        })) {
            for (int attempt = 0; attempt < 2; attempt++) {
                assertThatThrownBy(() -> list.create(FILE_BYTES, Room.Claim.OPTIONAL))
                        .isInstanceOf(UncheckedIOException.class);
            }
        }
        assertThat(new FileList(directory()).files()).hasSize(1);
        assertThat(Disk.list(directory())).contains("1.journal");
    }

    private void assertEveryWriteFails(String cause) {
        assertThatThrownBy(() -> append(1, 1, 10)).hasMessageContaining(cause);
        assertThatThrownBy(() -> journal.log(2).saveVote(new Vote(1, "a"))).hasMessageContaining(cause);
        assertThatThrownBy(() -> journal.remove(3)).hasMessageContaining(cause);
        assertThat(failures).hasSize(1);
    }
}
