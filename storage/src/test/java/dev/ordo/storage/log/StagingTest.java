package dev.ordo.storage.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StagingTest extends ShardLogFixture {
    private void stageUpTo(int end) {
        for (int number = (int) (log.staging().nextOffset() / 3); number < end; number++) {
            log.staging().append(excerpt(number));
        }
        log.staging().force();
    }

    @ParameterizedTest(name = "staged [5, 50), live log at {0}, adopt {1}")
    @CsvSource({"5,50", "8,50", "30,50", "5,6", "8,9", "20,33", "33,33", "33,20"})
    void adoptionEndsExactlyAtItsTarget(int live, int target) {
        appendUpTo(5);
        stageUpTo(50);
        appendUpTo(live);
        List<Path> before = segments();
        log.adopt(3L * target);
        log.adopt(3L * target);
        assertThat(segments()).isEqualTo(before);
        assertHoldsExactly(target);

        appendUpTo(target + 3);
        checkpoint();
        reopen();
        assertHoldsExactly(target + 3);
    }

    @Test
    void aCopyResumesAfterARestartFromWhatWasForced() {
        appendUpTo(5);
        checkpoint();
        stageUpTo(20);
        log.staging().append(excerpt(20));
        reopen();
        assertThat(log.staging().nextOffset()).isEqualTo(60);
        assertHoldsExactly(5);
        stageUpTo(40);
        log.adopt(120);
        assertHoldsExactly(40);
    }

    @Test
    void aCrashBeforeTheCheckpointLeavesTheOldLogAndTheCopy() {
        appendUpTo(5);
        checkpoint();
        stageUpTo(50);
        appendUpTo(30);
        log.adopt(120);
        log.mark().force();
        reopen();
        assertHoldsExactly(5);
        log.adopt(120);
        assertHoldsExactly(40);
    }

    @Test
    void aCopyThatNoLongerConnectsIsDroppedAtRestart() {
        appendUpTo(5);
        checkpoint();
        appendUpTo(8);
        stageUpTo(50);
        reopen();
        assertThat(log.staging().nextOffset()).isEqualTo(15);
        assertThat(segments()).hasSize(1);
    }

    @Test
    void aCopyThatTheLiveLogOvertookIsDropped() {
        stageUpTo(3);
        appendUpTo(4);
        assertThat(log.staging().nextOffset()).isEqualTo(12);
        assertThat(segments()).hasSize(1);
    }

    @Test
    void gapsAndOffsetsInsideAnExcerptAreRefusedAndLoseNothing() {
        assertThatThrownBy(() -> log.staging().append(excerpt(1))).hasMessageContaining("go on at offset 0");
        stageUpTo(10);
        assertThatThrownBy(() -> log.staging().append(excerpt(11))).hasMessageContaining("go on at offset 30");
        assertThatThrownBy(() -> log.adopt(33)).hasMessageContaining("not staged");
        assertThatThrownBy(() -> log.adopt(7)).hasMessageContaining("inside an excerpt");
        log.adopt(30);
        assertHoldsExactly(10);
    }
}
