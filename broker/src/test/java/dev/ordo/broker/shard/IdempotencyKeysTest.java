package dev.ordo.broker.shard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.protocol.IdempotencyKey;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IdempotencyKeysTest {
    private static final Duration WINDOW = Duration.ofMinutes(5);

    private IdempotencyKeys keys = new IdempotencyKeys();
    private long round;

    @Test
    void aKeysAgeCountsFromTheFirstRoundAfterIt() {
        add(0, 1);

        pass(Duration.ofDays(1), 0, WINDOW);
        pass(WINDOW.minusMillis(1), 0, WINDOW);
        assertThat(keys.find(key(0))).isNotNull();

        pass(Duration.ofMillis(1), 0, WINDOW);
        assertThat(keys.find(key(0))).isNull();
    }

    @Test
    void aLeaderWithOlderSettingsDropsNothing() {
        add(0, 1);
        pass(Duration.ZERO, 2, Duration.ofHours(1));
        restart();

        pass(Duration.ofMinutes(10), 1, WINDOW);
        assertThat(keys.size()).isEqualTo(1);

        pass(Duration.ZERO, 3, WINDOW);
        assertThat(keys.size()).isZero();
    }

    @Test
    void roundsAreDueOnlyWhileThereAreKeysAndTimeHasPassed() {
        long later = System.nanoTime() + Duration.ofMinutes(2).toNanos();
        assertThat(keys.dueRound(0, WINDOW, later)).isNull();
        add(0, 1);
        long before = System.nanoTime();
        pass(Duration.ZERO, 0, WINDOW);

        assertThat(keys.dueRound(0, WINDOW, before)).isNull();
        Command.AgeKeys due = keys.dueRound(
                0, Duration.ofDays(30), before + Duration.ofHours(1).toNanos());
        assertThat(due.round()).isEqualTo(1);
        assertThat(due.elapsedMillis()).isBetween(3_000_000L, 3_600_000L);
    }

    @Test
    void aFullShardsKeysSurviveGrowthACheckpointAndTheExpiryOfOthers() {
        add(0, 200_000);
        pass(Duration.ZERO, 0, WINDOW);
        add(200_000, 375_000);
        restart();

        pass(WINDOW, 0, WINDOW);

        assertThat(IntStream.range(0, 200_000).filter(n -> keys.find(key(n)) != null))
                .isEmpty();
        assertThat(IntStream.range(200_000, 375_000)
                        .filter(n -> !new KeyTable.Use(-n, n, 2L * n).equals(keys.find(key(n)))))
                .isEmpty();
    }

    private void add(int from, int to) {
        IntStream.range(from, to).forEach(n -> keys.add(key(n), n, 2L * n));
    }

    private void pass(Duration time, int revision, Duration window) {
        keys.age(new Command.AgeKeys(round++, time.toMillis(), revision, window.toMillis()));
    }

    private void restart() {
        ByteBuf saved = Unpooled.buffer();
        keys.writeTo(saved);
        assertThat(saved.readableBytes()).isEqualTo(keys.storedBytes());
        keys = new IdempotencyKeys();
        keys.readFrom(saved);
    }

    /** A client need not hash well. */
    private static IdempotencyKey key(int n) {
        return new IdempotencyKey(n % 2, (long) n << 40, -n);
    }
}
