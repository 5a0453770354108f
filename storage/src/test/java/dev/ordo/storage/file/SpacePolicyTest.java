package dev.ordo.storage.file;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SpacePolicyTest {
    private static final long MIB = 1 << 20;
    private static final SpacePolicy SMALL = SpacePolicy.forFileSystemOf(256 * MIB);
    private static final SpacePolicy LARGE = SpacePolicy.forFileSystemOf(10_000_000 * MIB);

    @Test
    void aSmallDiskGivesAShareAndALargeOneAFixedAmount() {
        assertThat(SMALL).isEqualTo(new SpacePolicy(16 * MIB, 32 * MIB));
        assertThat(LARGE).isEqualTo(new SpacePolicy(128 * MIB, 512 * MIB));
    }

    @Test
    void aFileSystemThatReportsNoSizeIsNeverLow() {
        assertThat(SpacePolicy.forFileSystemOf(0).isLow(0, true)).isFalse();
    }

    @Test
    void appendsResumeOnlyWellAboveWhereTheyStopped() {
        assertThat(SMALL.isLow(32 * MIB, false)).isFalse();
        assertThat(SMALL.isLow(31 * MIB, false)).isTrue();
        assertThat(SMALL.isLow(39 * MIB, true)).isTrue();
        assertThat(SMALL.isLow(40 * MIB, true)).isFalse();
    }

    @Test
    void theReserveComesBackBeforeAppendsDo() {
        assertThat(SMALL.canRefillReserve(MIB)).isFalse();
        assertThat(SMALL.canRefillReserve(SMALL.marginBytes())).isTrue();
    }

    @Test
    void fastAppendsTakeUnderHalfOfTheMarginBetweenTwoMeasurements() {
        long bytesPerMilli = 2 * 300_000; // Into the journal, and into the shard's log.
        for (SpacePolicy policy : new SpacePolicy[] {SMALL, LARGE}) {
            for (long free = policy.marginBytes(); free < 4096 * MIB; free += MIB) {
                assertThat(free - policy.pauseMillis(free, false) * bytesPerMilli)
                        .isGreaterThan(policy.marginBytes() / 2);
            }
        }
    }

    @Test
    void aRoomyDiskIsMeasuredOnceASecond() {
        assertThat(LARGE.pauseMillis(2048 * MIB, false)).isEqualTo(1000);
    }
}
