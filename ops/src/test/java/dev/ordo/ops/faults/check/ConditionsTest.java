package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.CONDITION_IGNORED;
import static dev.ordo.ops.faults.history.Anomaly.Kind.FALSE_REFUSAL;
import static dev.ordo.ops.faults.history.Anomaly.Kind.LOST;
import static dev.ordo.ops.faults.history.Anomaly.Kind.NOT_WRITTEN_APPEARS;
import static dev.ordo.ops.faults.history.Anomaly.Kind.REAL_TIME_INVERSION;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TWO_WINNERS;
import static dev.ordo.ops.faults.history.Anomaly.Kind.UNSEEN;
import static dev.ordo.ops.faults.history.Verdict.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Terms;
import org.junit.jupiter.api.Test;

/** Doctored histories of appends with {@code if.next_offset}. */
class ConditionsTest {
    private final Story story = new Story(Log.RACED);

    @Test
    void oneRacerWinsAndTheOthersAreToldTheNewLength() {
        story.conflict(0, at(0), 1).meanwhile().append(1, at(0), 0).meanwhile().append(2, at(0), UNKNOWN);
        story.append(3, at(1), UNKNOWN).conflict(4, at(1), 2).read(0, 1, 3);

        assertThat(story.endsWith(1, 3)).isEmpty();
    }

    @Test
    void twoWinOneAfterTheOther() {
        story.append(0, at(0), 0).meanwhile().append(1, at(0), 1).read(0, 0, 1);

        assertThat(story.endsWith(0, 1)).containsOnly(TWO_WINNERS, CONDITION_IGNORED);
    }

    @Test
    void twoAreToldThatTheyWonTheSameOffset() {
        story.append(0, at(0), 0).meanwhile().append(1, at(0), 0).read(0, 0);

        assertThat(story.endsWith(0)).containsOnly(TWO_WINNERS, LOST, UNSEEN);
    }

    @Test
    void aRacerInDoubtLandsAtAnotherOffset() {
        story.append(0, at(0), UNKNOWN).append(1, 1, 0).read(0, 1);

        assertThat(story.endsWith(1, 0)).containsOnly(CONDITION_IGNORED);
    }

    @Test
    void aLoserIsWrittenAllTheSame() {
        story.append(0, 1, 0).conflict(1, at(0), 1).read(0, 0);

        assertThat(story.endsWith(0, 1)).containsOnly(NOT_WRITTEN_APPEARS, CONDITION_IGNORED);
    }

    @Test
    void aRefusalNamesTheVeryOffsetThatWasAskedFor() {
        story.conflict(0, at(0), 0);

        assertThat(story.endsWith()).containsOnly(FALSE_REFUSAL);
    }

    @Test
    void aRefusalGoesByAnOldLength() {
        story.append(0, 1, 0).conflict(1, at(1), 0).read(0, 0);

        assertThat(story.endsWith(0)).containsOnly(FALSE_REFUSAL);
    }

    @Test
    void aRefusalCountsARecordThatIsNeverCommitted() {
        story.append(0, at(0), UNKNOWN).conflict(1, at(0), 1);

        assertThat(story.endsWith()).containsOnly(FALSE_REFUSAL);
    }

    @Test
    void aRefusalCountsARecordThatWasNotYetSent() {
        story.conflict(0, at(0), 1).append(1, 1, UNKNOWN);

        assertThat(story.endsWith(1)).containsOnly(FALSE_REFUSAL, REAL_TIME_INVERSION);
    }

    @Test
    void anAppendWithNoConditionIsRefused() {
        story.append(0, 1, UNKNOWN).conflict(1, Terms.NONE, 1);

        assertThat(story.endsWith(0)).containsOnly(FALSE_REFUSAL);
    }

    private static Terms at(long nextOffset) {
        return Terms.NONE.ifNextOffset(nextOffset);
    }
}
