package dev.ordo.ops.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class OrderCheckTest {
    private final OrderCheck check = new OrderCheck(2, 1);

    @Test
    void oneShardMayRunFarAheadOfAnother() {
        for (int shard = 0; shard < 2; shard++) {
            for (long sequence = shard; sequence < 3L * Payloads.KEYS; sequence += 2) {
                check.accept(shard, sequence);
            }
        }

        assertThat(check.count()).isEqualTo(3L * Payloads.KEYS);
    }

    @Test
    void aRepeatIsFoundEvenInAnotherShard() {
        check.accept(0, 0);

        assertThatThrownBy(() -> check.accept(1, 0)).hasMessageContaining("record 0 was read twice");
    }

    @Test
    void neighboursWithDifferentKeysMayNotSwap() {
        check.accept(0, 1);

        assertThatThrownBy(() -> check.accept(0, 0)).hasMessage("record 0 comes after record 1 in shard 0");
    }

    @Test
    void producersMayOvertakeEachOtherButNotThemselves() {
        OrderCheck two = new OrderCheck(1, 2);
        two.accept(0, 3);
        two.accept(0, 0);

        assertThatThrownBy(() -> two.accept(0, 1)).hasMessage("record 1 comes after record 3 in shard 0");
    }

    @Test
    void requestsThatRaceKeepOnlyEachKeysOrder() {
        OrderCheck racing = new OrderCheck(1, Payloads.KEYS);
        racing.accept(0, 1);
        racing.accept(0, 0);

        assertThatThrownBy(() -> racing.accept(0, 2 + Payloads.KEYS)).hasMessageContaining("record 2 is missing");
    }

    @Test
    void aFanOutIsAsFarAsItsSlowestReaderAndNoneMaySkip() {
        FanOutCheck readers = new FanOutCheck(2);
        readers.accept(0, 0);
        readers.accept(0, 1);
        readers.accept(1, 0);

        assertThat(readers.count()).isEqualTo(1);
        assertThatThrownBy(() -> readers.accept(1, 2)).hasMessage("reader 1 got record 2 in the place of record 1");
    }

    @Test
    void aGapIsFoundAtTheKeysNextRecord() {
        assertThatThrownBy(() -> check.accept(0, 7 + Payloads.KEYS)).hasMessageContaining("record 7 is missing");
    }
}
