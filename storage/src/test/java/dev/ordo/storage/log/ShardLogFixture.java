package dev.ordo.storage.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.storage.Bytes;
import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.file.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A shard log whose excerpt number {@code n} is always the same, and holds offsets {@code [3n, 3n + 3)}. */
abstract class ShardLogFixture {
    @TempDir
    Path root;

    Path replica;
    ShardLogOptions options = new ShardLogOptions(64 << 10);
    byte[] checkpoint;
    ShardLog log;

    @BeforeEach
    void start() {
        replica = root.resolve("replica");
        Disk.createDirectories(replica);
        reopen();
    }

    @AfterEach
    void close() {
        if (log != null) {
            log.close();
        }
    }

    void reopen() {
        close();
        log = ShardLog.open(replica, options, new RecentBytes(200_000), checkpoint);
    }

    void checkpoint() {
        checkpoint = log.mark().force();
        log.reclaim(checkpoint);
    }

    static Excerpt excerpt(int number) {
        return new Excerpt(3L * number, 3, 1000 + number, Bytes.payload(new Random(number), 5000 + number % 4));
    }

    void append(Excerpt excerpt) {
        assertThat(log.append(excerpt.timestamp(), excerpt.count(), excerpt.payload()))
                .isEqualTo(excerpt);
    }

    void appendUpTo(int end) {
        for (int number = (int) (log.nextOffset() / 3); number < end; number++) {
            append(excerpt(number));
        }
    }

    void assertHoldsExactly(int excerpts) {
        List<Excerpt> expected = new ArrayList<>();
        for (int number = 0; number < excerpts; number++) {
            expected.add(excerpt(number));
        }
        assertThat(log.nextOffset()).isEqualTo(3L * excerpts);
        assertThat(log.read(0, Integer.MAX_VALUE)).isEqualTo(expected);
    }

    List<Path> segments() {
        Path directory = replica.resolve("segments");
        return Disk.list(directory).stream().map(directory::resolve).toList();
    }

    Path queueFile(int segment) {
        return segments().get(segment).resolve(SegmentWriter.QUEUE_FILE);
    }
}
