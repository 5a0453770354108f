package dev.ordo.storage.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.storage.Bytes;
import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShardLogDamageTest extends ShardLogFixture {
    private static final int PAGE = 4096;

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void aPowerCutKeepsOrLosesAnyUnforcedPage(long seed) throws IOException {
        Random random = new Random(seed);
        int forced = 1 + random.nextInt(30);
        appendUpTo(forced);
        checkpoint();
        Path before = Bytes.snapshot(replica, root.resolve("before"));
        appendUpTo(forced + random.nextInt(20));
        replica = Bytes.snapshot(replica, root.resolve("after"));
        for (Path segment : segments()) {
            for (String name : Disk.list(segment)) {
                Path file = segment.resolve(name);
                revertSomePages(file, before.resolve(replica.relativize(file)), random);
            }
        }

        reopen();
        assertHoldsExactly(forced);
        appendUpTo(forced + 20);
        checkpoint();
        reopen();
        assertHoldsExactly(forced + 20);
    }

    private static void revertSomePages(Path file, Path forcedVersion, Random random) throws IOException {
        byte[] forced = Files.exists(forcedVersion) ? Files.readAllBytes(forcedVersion) : new byte[0];
        byte[] content = Files.readAllBytes(file);
        boolean lost = false;
        for (int position = 0; position < content.length; position++) {
            lost = position % PAGE == 0 ? random.nextBoolean() : lost;
            if (lost) {
                content[position] = position < forced.length ? forced[position] : 0;
            }
        }
        Files.write(file, content);
    }

    @Test
    void withNoCheckpointEverythingIsDropped() {
        appendUpTo(30);
        reopen();
        assertHoldsExactly(0);
        assertThat(segments()).isEmpty();
    }

    @ParameterizedTest(name = "index lost too: {0}")
    @ValueSource(booleans = {false, true})
    void aRottenExcerptIsNeverServedAndTheOthersAre(boolean indexLost) throws IOException {
        appendUpTo(30);
        checkpoint();
        Bytes.flipBit(queueFile(0), Bytes.find(queueFile(0), excerpt(2).payload()) + 100);
        if (indexLost) {
            Files.delete(segments().get(0).resolve("index"));
        }
        reopen();
        assertThat(log.read(0, 1 << 20)).containsExactly(excerpt(0), excerpt(1));
        assertThatThrownBy(() -> log.read(7, 1))
                .isInstanceOf(DamagedDataException.class)
                .hasMessageContaining("offset 7");
        assertThat(log.read(9, 1 << 20)).hasSize(27);
    }

    @Test
    void rotInAnyByteOfTheFramingIsFound() throws IOException {
        appendUpTo(30);
        int payload = Bytes.find(queueFile(0), excerpt(2).payload());
        for (int back = 1; back <= ExcerptFormat.WORD_BYTES + ExcerptFormat.HEADER_BYTES; back++) {
            Bytes.flipBit(queueFile(0), payload - back);
            assertThatThrownBy(() -> log.read(6, 1)).isInstanceOf(DamagedDataException.class);
            Bytes.flipBit(queueFile(0), payload - back);
        }
        assertHoldsExactly(30);
    }

    @Test
    void aDamagedIndexIsRebuilt() throws IOException {
        appendUpTo(30);
        checkpoint();
        Path index = segments().get(0).resolve("index");
        byte[] intact = Files.readAllBytes(index);
        Bytes.flipBit(index, 20);
        reopen();
        assertHoldsExactly(30);
        assertThat(index).hasBinaryContent(intact);
    }

    @Test
    void aMissingSegmentCostsOnlyItsOwnRange() {
        appendUpTo(30);
        checkpoint();
        Disk.deleteTree(segments().get(1));
        reopen();
        List<Excerpt> before = log.read(0, 1 << 20);
        assertThat(before).hasSizeBetween(1, 15);
        assertThatThrownBy(() -> log.read(3L * before.size(), 1)).isInstanceOf(DamagedDataException.class);
        assertThat(log.read(87, 1)).containsExactly(excerpt(29));
    }
}
