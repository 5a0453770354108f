package dev.ordo.broker.retention;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClocksTest {
    private static final long NOON = 1_800_000_000_000L;
    private static final long YEAR = Duration.ofDays(365).toMillis();
    private static final long HOUR = SteadyClock.DOUBT.toMillis();

    private final SteadyClock clock = new SteadyClock(0, NOON);

    @Test
    void aLeaderWhoseClockIsBehindStampsRecordsWithTheTimeOfMostBrokers() {
        TimestampFloor floor = new TimestampFloor();
        assertThat(floor.raise(0, NOON)).isEqualTo(NOON);

        floor.heard(0, NOON - YEAR, List.of(NOON, NOON + YEAR));
        assertThat(floor.raise(5, NOON - YEAR)).isEqualTo(NOON + 5);

        floor.heard(10, NOON - YEAR, List.of(NOON + YEAR));
        assertThat(floor.raise(15, NOON - YEAR)).isEqualTo(NOON + 15);
    }

    @Test
    void smallCorrectionsAndJumpsBackCountAtOnce() {
        assertThat(clock.now(1_000, NOON + 1_200)).isEqualTo(NOON + 1_200);
        assertThat(clock.now(2_000, NOON - YEAR)).isEqualTo(NOON - YEAR);
    }

    @Test
    void aJumpAheadThatIsUndoneNeverCounts() {
        assertThat(clock.now(1_000, NOON + YEAR)).isEqualTo(NOON + 1_000);
        assertThat(clock.now(HOUR, NOON + YEAR + HOUR - 1_000)).isEqualTo(NOON + HOUR);
        assertThat(clock.now(2 * HOUR, NOON + 2 * HOUR)).isEqualTo(NOON + 2 * HOUR);
    }

    @Test
    void aJumpAheadCountsOnceItHasLastedAndAnotherStartsTheWaitAnew() {
        clock.now(0, NOON + YEAR);
        assertThat(clock.now(HOUR - 1, NOON + 2 * YEAR + HOUR - 1)).isEqualTo(NOON + HOUR - 1);
        assertThat(clock.now(HOUR, NOON + 2 * YEAR + HOUR)).isEqualTo(NOON + HOUR);
        assertThat(clock.now(2 * HOUR, NOON + 2 * YEAR + 2 * HOUR)).isEqualTo(NOON + 2 * YEAR + 2 * HOUR);
    }

    @Test
    void oneWrongClockOfThreeNeitherHastensExpiryNorHoldsUpTheOthers() {
        assertThat(ClusterClock.agreed(NOON + YEAR, List.of(NOON, NOON + 5))).isEqualTo(NOON + 5);
        assertThat(ClusterClock.agreed(NOON + YEAR, List.of(NOON))).isEqualTo(NOON);
        assertThat(ClusterClock.agreed(NOON, List.of(NOON + YEAR, NOON + YEAR))).isEqualTo(NOON);
        assertThat(ClusterClock.agreed(NOON, List.of(NOON - YEAR, NOON + 5))).isEqualTo(NOON);
        assertThat(ClusterClock.agreed(NOON, List.of())).isEqualTo(NOON);
    }
}
