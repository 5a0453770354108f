package dev.ordo.storage.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.storage.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever mix of appends, trims, copies, checkpoints and restarts built a log, it is a stretch of the shard's history. */
class ShardLogModelTest extends ShardLogFixture {
    private final List<Excerpt> history = new ArrayList<>();
    private Random random;

    /** How many excerpts of the history the log holds, and the checkpoint. */
    private int held;

    private int checkpointed;

    /** Where the log starts, and where the checkpoint does. */
    private long start;

    private long checkpointedStart;

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void agreesWithAModel(long seed) {
        random = new Random(seed);
        options = new ShardLogOptions(seed % 2 == 0 ? 64 << 10 : 1 << 20);
        reopen();
        for (int step = 0; step < 200; step++) {
            change();
            assertThat(log.nextOffset()).isEqualTo(at(held).firstOffset());
            assertThat(log.startOffset()).isEqualTo(start);
            verifyRandomReads();
        }
        new Scrub(bytes -> {}).check(log);
        assertThat(log.damage()).isEmpty();
        assertThat(log.read(start, Integer.MAX_VALUE)).isEqualTo(history.subList(numberOf(start), held));
    }

    private void change() {
        int dice = random.nextInt(100);
        if (dice < 37) {
            log.keepRecent(random.nextInt(5) > 0);
            appendSome();
        } else if (dice < 45) {
            trimSome();
        } else if (dice < 62) {
            Mark mark = log.mark();
            checkpointed = held;
            appendSome();
            if (random.nextInt(4) == 0) {
                trimSome();
            }
            checkpoint = mark.force();
            checkpointedStart = Math.min(start, at(checkpointed).firstOffset());
            if (random.nextInt(5) > 0) {
                log.reclaim(checkpoint);
            }
        } else if (dice < 72) {
            reopen();
            held = checkpointed;
            start = checkpointedStart;
        } else if (dice < 90) {
            long next = log.staging().nextOffset();
            copyFrom(random.nextInt(5) > 0 ? next : log.staging().trim(random.nextLong(next + 60)));
        } else {
            int least = Math.min(held, Math.max(numberOf(start) + 1, held - 2));
            held = random.nextInt(least, numberOf(log.staging().nextOffset()) + 1);
            start = Math.max(start, Math.min(log.staging().startOffset(), at(held).firstOffset()));
            log.adopt(at(held).firstOffset());
        }
    }

    private void trimSome() {
        long before =
                random.nextInt(6) == 0 ? log.nextOffset() : Math.min(log.nextOffset(), start + random.nextInt(150));
        log.trim(before);
        start = before;
    }

    private void copyFrom(long offset) {
        int next = numberOf(offset);
        appendSome();
        for (int left = random.nextInt(40); left > 0; left--) {
            log.staging().append(at(next++));
        }
        if (random.nextBoolean()) {
            log.staging().force();
        }
    }

    private void appendSome() {
        for (int left = random.nextInt(12); left > 0; left--) {
            append(at(held++));
        }
    }

    private void verifyRandomReads() {
        long offset = random.nextLong(
                Math.max(start, log.nextOffset() - (random.nextBoolean() ? 20 : 9999)), log.nextOffset() + 1);
        int maxBytes = random.nextInt(random.nextBoolean() ? 1000 : 400_000);
        List<Excerpt> expected = new ArrayList<>();
        long bytes = 0;
        for (Excerpt excerpt : history.subList(numberOf(offset), held)) {
            if (!expected.isEmpty() && bytes + excerpt.payload().remaining() > maxBytes) {
                break;
            }
            bytes += excerpt.payload().remaining();
            expected.add(excerpt);
        }
        assertThat(log.read(offset, maxBytes)).isEqualTo(expected);
        assertThat(log.readRecent(offset, maxBytes)).isIn(null, expected);

        long time = random.nextLong(-1, at(held).timestamp() + 2);
        assertThat(log.offsetAt(time))
                .isEqualTo(history.subList(0, held).stream()
                        .filter(excerpt -> excerpt.timestamp() >= time)
                        .mapToLong(excerpt -> Math.max(start, excerpt.firstOffset()))
                        .findFirst()
                        .orElse(log.nextOffset()));
        verifySizeLimit(1 + maxBytes);
    }

    /** What is kept reaches the limit, and would not without its first excerpt. */
    private void verifySizeLimit(int bytes) {
        long offset = log.offsetKeeping(bytes);
        int first = numberOf(offset);
        if (offset > start) {
            assertThat(offset).isEqualTo(at(first).firstOffset());
            assertThat(storedBytesFrom(first)).isGreaterThanOrEqualTo(bytes);
        }
        assertThat(storedBytesFrom(Math.min(held, first + 1))).isLessThan(bytes);
    }

    private long storedBytesFrom(int number) {
        return history.subList(number, held).stream()
                .mapToLong(excerpt -> ExcerptFormat.aligned(ExcerptFormat.WORD_BYTES
                        + ExcerptFormat.HEADER_BYTES
                        + excerpt.payload().remaining()))
                .sum();
    }

    private int numberOf(long offset) {
        int number = 0;
        while (at(number).nextOffset() <= offset) {
            number++;
        }
        return number;
    }

    private Excerpt at(int number) {
        while (history.size() <= number) {
            Excerpt last = history.isEmpty() ? null : history.get(history.size() - 1);
            history.add(new Excerpt(
                    last == null ? 0 : last.nextOffset(),
                    1 + random.nextInt(5),
                    last == null ? 0 : last.timestamp() + random.nextInt(4) / 2,
                    Bytes.payload(random, 1 + random.nextInt(random.nextInt(15) == 0 ? 150_000 : 3000))));
        }
        return history.get(number);
    }
}
