package dev.ordo.storage.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.storage.Bytes;
import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.LogLines;
import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest extends JournalFixture {
    /** An entry of this size takes three blocks, so five fill a file. */
    private static final int SIZE = 10_000;

    private static final int FRAME_BYTES = 3 * Frame.BLOCK;

    private record Place(Path file, int frameStart) {}

    @BeforeEach
    void start() {
        reopen();
    }

    @ParameterizedTest(name = "after {0} entries")
    @ValueSource(ints = {0, 2, 5})
    void aTornLastWriteIsCutWhicheverOfItsBlocksAreLost(int acknowledged) throws IOException {
        append(1, acknowledged + 1, SIZE);
        close();
        for (int lost = 1; lost < 8; lost++) {
            Path crashed = Bytes.snapshot(directory(), root.resolve("crash-" + lost));
            Place torn = find(crashed, acknowledged + 1);
            zeroBlock(torn, 3); // The seal.
            for (int block = 0; block < 3; block++) {
                if ((lost >> block & 1) == 1) {
                    zeroBlock(torn, block);
                }
            }
            try (LogLines log = new LogLines()) {
                open(crashed);
                boolean headerSurvived = (lost & 1) == 0;
                assertThat(log.containing("Cut a write")).hasSize(headerSurvived ? 1 : 0);
            }
            assertThat(journal.log(1).lastIndex()).isEqualTo(acknowledged);
            append(1, 1, 10);
            open(crashed);
            assertThat(journal.log(1).lastIndex()).isEqualTo(acknowledged + 1);
            assertThat(journal.log(1).read(acknowledged + 1)).isEqualTo(data(acknowledged + 1, 10));
        }
    }

    @Test
    void rotInAnyAcknowledgedWriteIsRefusedAndLeftAsFound() throws IOException {
        append(1, 11, SIZE);
        close();
        for (long index = 1; index <= 11; index++) {
            Place place = find(directory(), index);
            for (int offset : new int[] {5, Frame.HEADER_BYTES + 5, SIZE}) {
                Bytes.flipBit(place.file(), place.frameStart() + offset);
                assertThatThrownBy(this::reopen).isInstanceOf(DamagedDataException.class);
                Bytes.flipBit(place.file(), place.frameStart() + offset);
            }
        }
        reopen();
        assertThat(journal.log(1).lastIndex()).isEqualTo(11);
    }

    @Test
    void aPauseSealsTheLastWriteSoThatItsRotIsNotTakenForATear() throws IOException {
        append(1, 1, SIZE);
        Place place = find(directory(), 1);
        await().until(() -> Disk.read(place.file(), FRAME_BYTES, 16).getLong(4) != 0);
        close();
        Bytes.flipBit(place.file(), SIZE);
        assertThatThrownBy(this::reopen).isInstanceOf(DamagedDataException.class);
    }

    @Test
    void anyMissingFileIsRefused() throws IOException {
        append(1, 11, SIZE);
        close();
        for (String name : Disk.list(directory())) {
            Files.move(directory().resolve(name), root.resolve("aside"));
            assertThatThrownBy(this::reopen).as(name).isInstanceOf(DamagedDataException.class);
            Files.move(root.resolve("aside"), directory().resolve(name));
        }
    }

    @Test
    void rotThatAppearsWhileRunningIsNeverServed() throws IOException {
        append(1, 2, SIZE);
        Place place = find(directory(), 1);
        Bytes.flipBit(place.file(), place.frameStart() + SIZE);
        assertThatThrownBy(() -> journal.log(1).read(1)).isInstanceOf(DamagedDataException.class);
        assertThat(journal.log(1).read(2)).isEqualTo(data(2, SIZE));
    }

    @Test
    void aRecordCannotPassForALaterWrite() throws IOException {
        ByteBuffer forged = Bytes.payload(new Random(1), SIZE).slice();
        int nextBlock = Frame.BLOCK - Frame.HEADER_BYTES - Change.HEADER_BYTES;
        forged.put(nextBlock, Frame.of(1000, 1, List.of()).encode(0), 0, Frame.HEADER_BYTES);
        journal.log(1).append(List.of(new JournalEntry(1, 1, (byte) 0, forged)));
        close();
        Place torn = new Place(directory().resolve("1.journal"), 0);
        zeroBlock(torn, 2);
        zeroBlock(torn, 3);
        reopen();
        assertThat(journal.log(1).lastIndex()).isZero();
    }

    private static void zeroBlock(Place place, int block) {
        Bytes.overwrite(place.file(), place.frameStart() + (long) block * Frame.BLOCK, new byte[Frame.BLOCK]);
    }

    private static Place find(Path directory, long index) throws IOException {
        for (String name : Disk.list(directory)) {
            int position =
                    name.endsWith(JournalFile.SUFFIX) ? Bytes.find(directory.resolve(name), data(index, SIZE)) : -1;
            if (position >= 0) {
                return new Place(directory.resolve(name), position & -Frame.BLOCK);
            }
        }
        throw new AssertionError("entry " + index + " is in no file");
    }
}
