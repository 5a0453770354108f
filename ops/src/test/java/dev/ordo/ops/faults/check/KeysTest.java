package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.DUPLICATE;
import static dev.ordo.ops.faults.history.Anomaly.Kind.FALSE_REFUSAL;
import static dev.ordo.ops.faults.history.Anomaly.Kind.KEY_REUSED;
import static dev.ordo.ops.faults.history.Anomaly.Kind.LOST;
import static dev.ordo.ops.faults.history.Anomaly.Kind.NOT_WRITTEN_APPEARS;
import static dev.ordo.ops.faults.history.Anomaly.Kind.NO_PROGRESS;
import static dev.ordo.ops.faults.history.Anomaly.Kind.REAL_TIME_INVERSION;
import static dev.ordo.ops.faults.history.Anomaly.Kind.UNSEEN;
import static dev.ordo.ops.faults.history.Anomaly.Kind.WRONG_DUPLICATE_FLAG;
import static dev.ordo.ops.faults.history.Anomaly.Kind.WRONG_OFFSET;
import static dev.ordo.ops.faults.history.Verdict.NOT_WRITTEN;
import static dev.ordo.ops.faults.history.Verdict.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Remark;
import dev.ordo.ops.faults.history.Terms;
import org.junit.jupiter.api.Test;

/** Doctored histories of appends with idempotency keys. */
class KeysTest {
    private static final Terms KEY = Terms.NONE.withKey(0);

    private final Story story = new Story(Log.GLOBAL);

    @Test
    void attemptsMayFailInAnyWayBeforeAndAfterTheOneThatIsWritten() {
        story.append(0, KEY, NOT_WRITTEN)
                .append(1, 1, 0)
                .append(0, KEY, UNKNOWN)
                .duplicate(0, KEY, 1);
        story.append(0, KEY, NOT_WRITTEN)
                .duplicate(0, KEY, 1)
                .refused(2, KEY, Remark.KEY_REUSED)
                .read(0, 1, 0);

        assertThat(story.endsWith(1, 0)).isEmpty();
    }

    @Test
    void aRepeatIsWrittenAgain() {
        story.append(0, KEY, UNKNOWN).append(0, KEY, 1).read(0, 0, 0);

        assertThat(story.endsWith(0, 0)).containsOnly(DUPLICATE, WRONG_OFFSET);
    }

    @Test
    void aRepeatIsAnsweredWithOtherOffsets() {
        story.append(0, KEY, 0).append(1, 1, 1).duplicate(0, KEY, 1).read(0, 0, 1);

        assertThat(story.endsWith(0, 1)).containsOnly(WRONG_OFFSET);
    }

    @Test
    void everyAttemptIsRefusedAndTheRecordAppears() {
        story.append(0, KEY, NOT_WRITTEN).append(0, KEY, NOT_WRITTEN);

        assertThat(story.endsWith(0)).containsOnly(NOT_WRITTEN_APPEARS);
    }

    @Test
    void aRecordIsOlderThanTheFirstAttemptThatWasNotRefused() {
        story.append(0, KEY, NOT_WRITTEN)
                .append(1, 1, 1)
                .append(0, KEY, UNKNOWN)
                .read(0, 0, 1);

        assertThat(story.endsWith(0, 1)).containsOnly(REAL_TIME_INVERSION);
    }

    @Test
    void aRepeatIsToldThatItIsTheFirst() {
        story.append(0, KEY, 0).append(0, KEY, 0).read(0, 0);

        assertThat(story.endsWith(0)).containsOnly(WRONG_DUPLICATE_FLAG);
    }

    @Test
    void aFirstAttemptIsToldThatItIsARepeat() {
        story.duplicate(0, KEY, 0).read(0, 0);

        assertThat(story.endsWith(0)).containsOnly(WRONG_DUPLICATE_FLAG);
    }

    @Test
    void otherRecordsAreWrittenUnderAKey() {
        story.append(0, KEY, 0).append(1, KEY, 1).read(0, 0, 1);

        assertThat(story.endsWith(0, 1)).containsOnly(KEY_REUSED);
    }

    @Test
    void otherRecordsPassForARepeat() {
        story.append(0, KEY, 0).duplicate(1, KEY, 0).read(0, 0);

        assertThat(story.endsWith(0)).containsOnly(LOST, UNSEEN, WRONG_DUPLICATE_FLAG);
    }

    @Test
    void theSameRecordsAreTakenForOthers() {
        story.append(0, KEY, UNKNOWN).refused(0, KEY, Remark.KEY_REUSED);

        assertThat(story.endsWith(0)).containsOnly(FALSE_REFUSAL);
    }

    @Test
    void aRepeatConflictsWithItself() {
        story.append(0, KEY.ifNextOffset(0), UNKNOWN).conflict(0, KEY.ifNextOffset(0), 1);

        assertThat(story.endsWith(0)).containsOnly(FALSE_REFUSAL);
    }

    @Test
    void aRepeatIsFencedThoughItWasWritten() {
        story.fence(1, 0).append(0, KEY.ifEpoch(1), UNKNOWN).fence(2, 1).refused(0, KEY.ifEpoch(1), Remark.FENCED);

        assertThat(story.endsWith(0)).containsOnly(FALSE_REFUSAL);
    }

    @Test
    void onlyRepeatsAreAnsweredAfterHealing() {
        story.append(0, KEY, 0).neverRecovers().duplicate(0, KEY, 0).read(0, 0);

        assertThat(story.endsWith(0)).containsOnly(NO_PROGRESS);
    }
}
