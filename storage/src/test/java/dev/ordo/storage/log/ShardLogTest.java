package dev.ordo.storage.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.storage.Bytes;
import dev.ordo.storage.StorageException;
import dev.ordo.storage.file.Disk;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;
import org.junit.jupiter.api.Test;

class ShardLogTest extends ShardLogFixture {
    @Test
    void anEmptyLogHasNoFiles() {
        checkpoint();
        reopen();
        assertThat(log.read(0, 100)).isEmpty();
        assertThat(log.readRecent(0, 100)).isEmpty();
        assertThat(log.offsetAt(5)).isZero();
        assertThat(Disk.list(replica)).isEmpty();
    }

    @Test
    void warmingUpLeavesNothingBehind() {
        ShardLog.warmUp(replica.resolve("scratch"));
        assertThat(Disk.list(replica)).isEmpty();
    }

    @Test
    void aLeaderServesItsTailFromMemoryAndTheRestFromDisk() {
        appendUpTo(1);
        assertThat(log.readRecent(0, 1)).isNull();
        log.keepRecent(true);
        appendUpTo(100);
        assertThat(log.readRecent(3, 1)).isNull();
        log.readRecent(298, 1).get(0).payload().get(new byte[10]);
        assertThat(log.readRecent(295, 1 << 20)).containsExactly(excerpt(98), excerpt(99));
        assertHoldsExactly(100);
    }

    @Test
    void theLargestExcerptFitsAndSurvivesLeavingThePageCache() {
        options = ShardLogOptions.DEFAULT;
        reopen();
        ByteBuffer largest = Bytes.payload(new Random(1), 32 << 20);
        appendUpTo(1);
        log.append(2000, 1, largest);
        checkpoint();
        log.append(2000, 1, largest.asReadOnlyBuffer());
        assertThatThrownBy(() -> log.append(2000, 1, ByteBuffer.allocate((32 << 20) + 1)))
                .hasMessageContaining("limit");
        assertThat(log.read(3, 1).get(0).payload()).isEqualTo(largest);
        checkpoint();
        reopen();
        assertThat(log.read(4, 1).get(0).payload()).isEqualTo(largest);
    }

    @Test
    void aStockTailerReadsSealedSegments() {
        appendUpTo(30);
        close();
        List<Excerpt> tailed = new ArrayList<>();
        segments().forEach(segment -> tailed.addAll(tail(segment)));
        assertThat(segments()).hasSizeGreaterThan(1);
        assertThat(tailed)
                .hasSize(30)
                .allSatisfy(one -> assertThat(one).isEqualTo(excerpt((int) one.firstOffset() / 3)));
    }

    @Test
    void chroniclesOwnIndexPagesAreSkippedAndKept() {
        options = ShardLogOptions.DEFAULT;
        reopen();
        int count = 2 * 256 * 1024 + 1; // Chronicle adds a page in the middle, and one after the last excerpt.
        for (int i = 0; i < count; i++) {
            log.append(i, 1, ByteBuffer.allocate(i % 3));
        }
        checkpoint();
        reopen();
        assertThat(log.read(0, Integer.MAX_VALUE)).hasSize(count);
        Disk.deleteTree(segments().get(0).resolve("index"));
        reopen();
        assertThat(log.offsetAt(count - 1)).isEqualTo(count - 1);
        try (ChronicleQueue queue =
                ChronicleQueue.singleBuilder(segments().get(0)).build()) {
            assertThat(queue.createTailer().toEnd().index()).isEqualTo(count);
        }
    }

    @Test
    void readersRaceAppendsCheckpointsAndClose() {
        CompletableFuture<Boolean> caughtUp = new CompletableFuture<>();
        CompletableFuture<Void> reader = CompletableFuture.runAsync(() -> {
            for (int next = 0; ; next %= 300) {
                for (Excerpt read : log.read(3L * next, 20_000)) {
                    assertThat(read).isEqualTo(excerpt(next++));
                }
                if (next == 300) {
                    caughtUp.complete(true);
                }
            }
        });
        List<CompletableFuture<byte[]>> forces = new ArrayList<>();
        for (int end = 10; end <= 300; end += 10) {
            appendUpTo(end);
            forces.add(CompletableFuture.supplyAsync(log.mark()::force, task -> new Thread(task).start()));
        }
        forces.forEach(force -> checkpoint = force.join());
        CompletableFuture.anyOf(caughtUp, reader).join();
        close();
        assertThatThrownBy(reader::join).hasRootCauseMessage("the shard log is closed");
        reopen();
        assertHoldsExactly(300);
    }

    @Test
    void anInterruptedThreadAppendsForcesAndReads() {
        Thread.currentThread().interrupt();
        try {
            appendUpTo(30);
            checkpoint();
            assertHoldsExactly(30);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aNewerManifestIsRefusedBeforeAnythingIsDeleted() {
        appendUpTo(1);
        checkpoint();
        checkpoint[3] = 2;
        assertThatThrownBy(this::reopen).isExactlyInstanceOf(StorageException.class);
        assertThat(segments()).hasSize(1);
    }

    static List<Excerpt> tail(Path segment) {
        List<Excerpt> excerpts = new ArrayList<>();
        try (ChronicleQueue queue = ChronicleQueue.singleBuilder(segment).build()) {
            ExcerptTailer tailer = queue.createTailer();
            boolean more = true;
            while (more) {
                more = tailer.readBytes(body -> {
                    int position = (int) body.readPosition() - ExcerptFormat.WORD_BYTES;
                    excerpts.add(ExcerptFormat.parse(ByteBuffer.wrap(body.toByteArray()), position));
                });
            }
        }
        return excerpts;
    }
}
