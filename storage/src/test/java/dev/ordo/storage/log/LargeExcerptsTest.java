package dev.ordo.storage.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.storage.Bytes;
import dev.ordo.storage.file.Disk;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Payloads reach a segment through its mapping, the page cache or direct I/O, by their size, and share pages at their edges. */
@Timeout(60)
class LargeExcerptsTest extends ShardLogFixture {
    private static final int[] SIZES = {5_000, 32 << 10, 128 << 10, 132 << 10, 512 << 10, 1 << 20};

    @BeforeEach
    void useLargeSegments() {
        options = new ShardLogOptions(16 << 20);
        reopen();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void everyMixOfSizesComesBackFromTheDiskAndToAStockTailer(long seed) {
        List<Excerpt> written = mixed(seed, 100);
        written.forEach(this::append);
        checkpoint();
        reopen();

        assertThat(log.read(0, Integer.MAX_VALUE)).isEqualTo(written);
        new Scrub(bytes -> {}).check(log);
        assertThat(log.damage()).isEmpty();
        close();
        assertThat(segments().stream().flatMap(segment -> ShardLogTest.tail(segment).stream()))
                .isEqualTo(written);
    }

    /** Its read-ahead caches the zeros beyond the tail, just where the next direct write goes. */
    @Test
    void aReaderAtTheTailNeverGetsStalePages() {
        List<Excerpt> written = mixed(3, 300);
        List<Damage> found = new ArrayList<>();
        log.watch(found::add);
        CompletableFuture<Void> reader = CompletableFuture.runAsync(() -> {
            for (int next = 0; next < written.size(); ) {
                for (Excerpt read : log.read(next, 1 << 20)) {
                    assertThat(read).isEqualTo(written.get(next++));
                }
            }
        });
        written.forEach(this::append);
        reader.join();
        checkpoint();

        new Scrub(bytes -> {}).check(log);
        assertThat(found).isEmpty();
    }

    @Test
    void aLargeAppendGoesOnInANewSegmentIfItsFileWasDeleted() {
        Excerpt large = new Excerpt(3, 1, 2_000, Bytes.payload(new Random(4), 300_000));
        append(excerpt(0));
        Disk.deleteTree(queueFile(0));
        append(large);

        assertThat(log.read(3, 1)).containsExactly(large);
        assertThat(log.damage()).containsExactly(new OffsetRange(0, 3));
    }

    private static List<Excerpt> mixed(long seed, int count) {
        Random random = new Random(seed);
        List<Excerpt> excerpts = new ArrayList<>();
        for (int offset = 0; offset < count; offset++) {
            int size = SIZES[random.nextInt(SIZES.length)] + (random.nextBoolean() ? 0 : random.nextInt(-4_100, 4_100));
            excerpts.add(new Excerpt(offset, 1, offset, Bytes.payload(random, size)));
        }
        return excerpts;
    }
}
