package dev.ordo.raft;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class ThrottleTest {
    private final Throttle throttle = new Throttle(1_000);
    private final long start = System.nanoTime();

    @Test
    void eachWaitsForWhatWasChargedBeforeAndIdleTimeIsNotSavedUp() {
        double first = throttle.add(2_000, at(100));
        double second = throttle.add(3_000, at(100));
        double third = throttle.add(1, at(101));

        assertThat(throttle.nanosUntil(first, at(101))).isNotPositive();
        assertThat(throttle.nanosUntil(second, at(101))).isCloseTo(SECONDS.toNanos(1), within(1_000L));
        assertThat(throttle.nanosUntil(third, at(101))).isCloseTo(SECONDS.toNanos(4), within(1_000L));
    }

    @Test
    void liftingItFreesThoseThatWait() {
        throttle.add(1 << 20, at(1));
        double turn = throttle.add(1 << 20, at(1));

        throttle.limitTo(Throttle.UNLIMITED);

        assertThat(throttle.nanosUntil(turn, at(1))).isNotPositive();
    }

    private long at(int seconds) {
        return start + SECONDS.toNanos(seconds);
    }
}
