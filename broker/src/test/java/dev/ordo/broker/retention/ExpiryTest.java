package dev.ordo.broker.retention;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.file.Disk;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.ShardLogOptions;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a log of 100 appends of ten records and 1,000 stored bytes each, a second apart. */
class ExpiryTest {
    private static final long NOON = 1_800_000_000_000L;
    private static final Duration MAX_AGE = Duration.ofSeconds(160);

    @TempDir
    Path replica;

    private ShardLog log;
    private Expiry expiry;

    @BeforeEach
    void fill() {
        log = ShardLog.open(replica, new ShardLogOptions(32 << 10), new RecentBytes(0), null);
        for (int second = 0; second < 100; second++) {
            log.append(NOON + 1_000L * second, 10, ByteBuffer.allocate(971));
        }
        expiry = new Expiry(log, Contents.of(log));
    }

    @AfterEach
    void close() {
        log.close();
    }

    @Test
    void ageWaitsForItsSlackAndThenDropsExactlyWhatIsOlder() {
        assertThat(expiry.byAge(MAX_AGE, NOON + 170_000)).isZero();
        assertThat(expiry.byAge(MAX_AGE, NOON + 171_000)).isEqualTo(110);
        assertThat(expiry.byAge(MAX_AGE, NOON + 171_001)).isEqualTo(120);
        assertThat(expiry.byAge(MAX_AGE, NOON + 300_000)).isEqualTo(1000);
        assertThat(expiry.byAge(Duration.ofDays(36_500), NOON)).isZero();

        log.trim(1000);
        assertThat(expiry.byAge(MAX_AGE, NOON + 400_000)).isEqualTo(1000);
    }

    @Test
    void sizeWaitsForItsSlackAndThenLeavesTheLimitAndLessThanAnAppendMore() {
        assertThat(expiry.bySize(96_000)).isZero();
        assertThat(expiry.bySize(60_000)).isEqualTo(400);
        assertThat(expiry.bySize(60_001)).isEqualTo(390);
        assertThat(expiry.bySize(1)).isEqualTo(990);
        assertThat(expiry.bySize(Long.MAX_VALUE)).isZero();

        log.trim(995);
        assertThat(expiry.bySize(1)).isEqualTo(995);
    }

    @Test
    void anIdleLogIsNotReadAgain() {
        log.trim(expiry.bySize(60_000));
        assertThat(expiry.byAge(MAX_AGE, NOON)).isEqualTo(400);
        Disk.deleteTree(replica.resolve("segments"));

        assertThat(expiry.bySize(60_000)).isEqualTo(400);
        assertThat(expiry.byAge(MAX_AGE, NOON + 1_000)).isEqualTo(400);
        assertThat(log.damage()).isEmpty();
    }

    @Test
    void damageGoesOnceAnExpiredRecordFollowsIt() {
        Disk.deleteTree(replica.resolve("segments/0000000001"));
        assertThat(expiry.byAge(MAX_AGE, NOON + 175_000)).isZero();
        assertThat(expiry.byAge(MAX_AGE, NOON + 210_000)).isEqualTo(500);
    }
}
