package dev.ordo.storage.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.storage.Bytes;
import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding out exactly what is damaged, and patching it. Segments here hold twelve excerpts. */
class RepairTest extends ShardLogFixture {
    /** Done to a segment that holds ten excerpts or more, with those of them that it costs. */
    enum Harm {
        FLIPPED_BIT(4, 5),
        LENGTH_WORD(4, 5),
        LAST_LENGTH_WORD(9, 10),
        ZEROED_PAGES(3, 6),
        ZEROED_QUEUE_HEADER(0, 1),
        TRUNCATED(7, 12),
        FILE_DELETED(0, 12),
        FOLDER_DELETED(0, 12);

        final int first;
        final int end;

        Harm(int first, int end) {
            this.first = first;
            this.end = end;
        }
    }

    private void inflict(Harm harm, int segment) throws IOException {
        Path file = queueFile(segment);
        int payload = find(file, 12 * segment + harm.first);
        switch (harm) {
            case FLIPPED_BIT -> Bytes.flipBit(file, payload + 100);
            case LENGTH_WORD, LAST_LENGTH_WORD -> Bytes.flipBit(file, payload - ExcerptFormat.HEADER_BYTES - 3);
            case ZEROED_PAGES -> Bytes.overwrite(file, payload + 3000, new byte[8192]);
            case ZEROED_QUEUE_HEADER -> Bytes.overwrite(file, 0, new byte[payload + 1]);
            case TRUNCATED -> {
                try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
                    open.setLength(payload + 10);
                }
            }
            case FILE_DELETED -> Files.delete(file);
            case FOLDER_DELETED -> Disk.deleteTree(file.getParent());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aReadFindsTheExactRangeAndAPatchMendsItForGood(Harm harm) throws IOException {
        appendUpTo(30);
        checkpoint();
        inflict(harm, 1);
        reopen();

        assertThat(unreadable()).containsExactly(excerpts(12 + harm.first, 12 + harm.end));
        patchAll();
        assertHoldsExactly(30);
        reopen();
        scrub();
        assertThat(log.damage()).isEmpty();
        assertHoldsExactly(30);
        assertThat(log.offsetAt(1016)).isEqualTo(48);
    }

    @ParameterizedTest
    @EnumSource
    void theRangeIsAsExactWithoutTheIndex(Harm harm) throws IOException {
        appendUpTo(30);
        checkpoint();
        Files.delete(segments().get(1).resolve("index"));
        inflict(harm, 1);
        reopen();
        assertThat(unreadable()).containsExactly(excerpts(12 + harm.first, 12 + harm.end));
    }

    @ParameterizedTest
    @EnumSource
    void appendsGoOnAfterHarmToTheSegmentBeingWritten(Harm harm) throws Exception {
        appendUpTo(22);
        inflict(harm, 1);
        Thread.sleep(10); // The writer looks at its file only once in a few milliseconds.
        appendUpTo(30);
        checkpoint();
        scrub();

        assertThat(log.damage()).containsExactly(excerpts(12 + harm.first, Math.min(22, 12 + harm.end)));
        patchAll();
        reopen();
        assertHoldsExactly(30);
    }

    @Test
    void aCheckpointNoticesThatTheSegmentBeingWrittenIsGone() throws IOException {
        appendUpTo(22);
        inflict(Harm.FOLDER_DELETED, 1);
        checkpoint();
        assertThat(log.damage()).containsExactly(excerpts(12, 22));
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void scatteredRotCostsTheExcerptsThatItTouchesAndNoOthers(long seed) throws IOException {
        Random random = new Random(seed);
        appendUpTo(36);
        checkpoint();
        reopen();
        for (int segment = 0; segment < 3; segment++) {
            byte[] noise = new byte[1 + random.nextInt(3000)];
            for (int i = 0; i < 3; i++) {
                random.nextBytes(noise);
                Bytes.overwrite(queueFile(segment), random.nextInt(60_000), noise);
            }
        }
        List<OffsetRange> damaged = unreadable();
        for (int number = 0; number < 36; number++) {
            long offset = 3L * number;
            if (find(queueFile(number / 12), number) < 0) {
                assertThat(damaged).anyMatch(range -> range.contains(offset));
            }
        }
        assertThat(damaged.stream()
                        .mapToLong(range -> range.end() - range.start())
                        .sum())
                .isBetween(3L, 3L * 18);
        patchAll();
        assertHoldsExactly(36);
    }

    @Test
    void aRecordThatHoldsACopyOfASegmentIsNotTakenForIt() throws IOException {
        appendUpTo(3);
        checkpoint();
        reopen();
        byte[] copy = Files.readAllBytes(queueFile(0));
        checkpoint = null;
        reopen();
        ByteBuffer onAWordBoundary = ByteBuffer.allocate(3 + copy.length).put(3, copy);
        log.append(0, 9, onAWordBoundary);
        Bytes.flipBit(queueFile(0), Bytes.find(queueFile(0), ByteBuffer.wrap(copy)) - 10);

        assertThatThrownBy(() -> log.read(3, 1)).hasMessageContaining("offsets 0 to 8");
    }

    @Test
    void theIndexOfAnotherSegmentIsRebuilt() throws IOException {
        appendUpTo(30);
        checkpoint();
        Path index = segments().get(0).resolve("index");
        byte[] right = Files.readAllBytes(index);
        Files.copy(segments().get(1).resolve("index"), index, StandardCopyOption.REPLACE_EXISTING);
        reopen();
        List<Damage> heard = new ArrayList<>();
        log.watch(heard::add);

        assertHoldsExactly(30);
        assertThat(index).hasBinaryContent(right);
        Bytes.flipBit(index, 20);
        scrub();
        assertThat(index).hasBinaryContent(right);
        assertThat(heard).containsExactly(Damage.INDEX, Damage.INDEX);
    }

    @Test
    void aRepairThatACrashInterruptsIsDoneAgain() throws IOException {
        appendUpTo(30);
        checkpoint();
        inflict(Harm.FLIPPED_BIT, 0);
        log.patches().append(excerpt(4));
        reopen();
        assertThat(segments()).hasSize(3);
        assertThat(unreadable()).containsExactly(excerpts(4, 5));
    }

    @Test
    void aDamagedPatchOrListOfPatchesIsPatchedInTurn() throws IOException {
        appendUpTo(30);
        checkpoint();
        inflict(Harm.ZEROED_PAGES, 0);
        scrub();
        patchAll();
        Bytes.flipBit(queueFile(3), find(queueFile(3), 4));
        assertThat(unreadable()).containsExactly(excerpts(4, 5));
        patchAll();
        assertHoldsExactly(30);

        Bytes.flipBit(replica.resolve("patches"), 20);
        reopen();
        assertThat(unreadable()).containsExactly(excerpts(3, 6));
    }

    @Test
    void aCopyCanGoOnPastRecordsThatNobodyHas() {
        appendUpTo(2);
        log.staging().skip(excerpts(2, 5));
        log.staging().append(excerpt(5));
        log.staging().skip(excerpts(6, 9));
        log.staging().force();
        appendUpTo(3);
        log.adopt(24);
        appendUpTo(10);
        checkpoint();
        reopen();

        assertThat(log.damage()).containsExactly(excerpts(3, 5), excerpts(6, 8));
        patchAll();
        assertHoldsExactly(10);
        for (int number = 0; number <= 10; number++) {
            assertThat(log.offsetAt(1000 + number)).isEqualTo(3L * number);
        }
    }

    @Test
    void aLogIsSalvagedWithoutItsManifest() throws IOException {
        appendUpTo(45);
        inflict(Harm.FLIPPED_BIT, 2);
        inflict(Harm.FOLDER_DELETED, 1);
        log.close();

        checkpoint = Salvage.manifest(replica, 3 * 40, () -> {});
        reopen();
        assertThat(unreadable()).containsExactly(excerpts(12, 24), excerpts(28, 29));
        patchAll();
        assertHoldsExactly(40);
    }

    private static OffsetRange excerpts(int first, int end) {
        return new OffsetRange(3L * first, 3L * end);
    }

    private static int find(Path file, int number) throws IOException {
        byte[] start = Disk.read(file, 0, 100_000).array();
        ByteBuffer payload = excerpt(number).payload();
        for (int at = 0; at + payload.remaining() <= start.length; at++) {
            if (ByteBuffer.wrap(start, at, payload.remaining()).equals(payload)) {
                return at;
            }
        }
        return -1;
    }

    private void scrub() {
        new Scrub(bytes -> {}).check(log);
    }

    /** Reads each excerpt by itself, and checks those that are served. */
    private List<OffsetRange> unreadable() {
        List<OffsetRange> ranges = new ArrayList<>();
        for (long offset = 0; offset < log.nextOffset(); offset += 3) {
            try {
                assertThat(log.read(offset + 1, 1)).containsExactly(excerpt((int) (offset / 3)));
            } catch (DamagedRangeException e) {
                ranges.add(e.range());
            }
        }
        return ranges.stream().distinct().toList();
    }

    private void patchAll() {
        for (OffsetRange range : log.damage()) {
            for (long offset = range.start(); offset < range.end(); offset += 3) {
                log.patches().append(excerpt((int) (offset / 3)));
            }
        }
        log.patches().commit();
        assertThat(log.damage()).isEmpty();
    }
}
