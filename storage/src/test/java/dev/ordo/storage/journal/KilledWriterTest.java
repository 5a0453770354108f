package dev.ordo.storage.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.storage.OtherJvm;
import java.io.BufferedReader;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Kills a process at whatever it is doing: writing, preparing a file, copying forward or recycling. */
class KilledWriterTest extends JournalFixture {
    private static final int SIZE = 14_000;
    private static final String ACKNOWLEDGED = "acknowledged ";

    static final class Writer extends JournalFixture {
        public static void main(String[] args) {
            Writer writer = new Writer();
            writer.open(Path.of(args[0]));
            GroupLog log = writer.journal.log(1);
            for (int i = 0; i < 5000; i++) {
                writer.append(1, 1, SIZE);
                System.out.println(ACKNOWLEDGED + log.lastIndex());
                log.truncatePrefix(log.lastIndex() - 5);
            }
        }
    }

    @Test
    void whatWasAcknowledgedOutlivesEveryKill() throws Exception {
        reopen();
        append(2, 2, 100);
        journal.log(2).saveVote(new Vote(3, "idle"));
        for (int round = 0; round < 4; round++) {
            close();
            long acknowledged = writeAndKillAfter(60 + 23 * round);
            reopen();
            GroupLog log = journal.log(1);
            assertThat(log.lastIndex()).isGreaterThanOrEqualTo(acknowledged);
            for (long index = log.lastIndex() - 5; index <= log.lastIndex(); index++) {
                assertThat(log.read(index)).isEqualTo(data(index, SIZE));
            }
            assertThat(journal.log(2).read(1)).isEqualTo(data(1, 100));
            assertThat(journal.log(2).vote()).isEqualTo(new Vote(3, "idle"));
        }
    }

    private long writeAndKillAfter(int entries) throws Exception {
        Process writer = OtherJvm.start(Writer.class, directory());
        try {
            BufferedReader output = writer.inputReader();
            String last = output.lines()
                    .filter(line -> line.startsWith(ACKNOWLEDGED))
                    .skip(entries)
                    .findFirst()
                    .orElseThrow();
            return Long.parseLong(last.substring(ACKNOWLEDGED.length()));
        } finally {
            writer.destroyForcibly().waitFor();
        }
    }
}
