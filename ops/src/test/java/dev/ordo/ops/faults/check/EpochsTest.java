package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.EPOCH_GOES_BACK;
import static dev.ordo.ops.faults.history.Anomaly.Kind.EPOCH_TWICE;
import static dev.ordo.ops.faults.history.Anomaly.Kind.FALSE_REFUSAL;
import static dev.ordo.ops.faults.history.Anomaly.Kind.FENCED_WRITE;
import static dev.ordo.ops.faults.history.Anomaly.Kind.READ_THEN_GONE;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TWO_WINNERS;
import static dev.ordo.ops.faults.history.Terms.NO_EPOCH;
import static dev.ordo.ops.faults.history.Verdict.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Remark;
import dev.ordo.ops.faults.history.Result;
import dev.ordo.ops.faults.history.Terms;
import org.junit.jupiter.api.Test;

/** Doctored histories of fences. */
class EpochsTest {
    private final Story story = new Story(Log.FENCED);

    @Test
    void writersTakeTurnsAndALiftOpensTheLog() {
        story.append(0, 1, 0).fence(1, 1).append(1, under(1), 1).refused(2, Terms.NONE, Remark.FENCED);
        story.fenceIf(1, 2, 2)
                .refused(3, under(1), Remark.FENCED)
                .liftFails(1, Result.FENCED)
                .tail(0, 2, 2);
        story.lift(2, 2)
                .refused(4, under(2), Remark.FENCED)
                .append(5, 1, 2)
                .tail(3)
                .fence(3, 3)
                .read(0, 0, 1, 5);

        assertThat(story.endsWith(0, 1, 5)).isEmpty();
    }

    @Test
    void aFenceOrALiftInDoubtMayHaveTakenEffect() {
        story.fence(1, 0)
                .fenceFails(NO_EPOCH, Result.UNKNOWN)
                .append(0, under(1), 0)
                .refused(1, under(1), Remark.FENCED);
        story.fence(3, 1)
                .liftFails(3, Result.UNKNOWN)
                .append(2, under(3), 1)
                .append(3, 1, 2)
                .read(0, 0, 2, 3);

        assertThat(story.endsWith(0, 2, 3)).isEmpty();
    }

    @Test
    void anOldWriterGetsPastANewFence() {
        story.fence(1, 0).append(0, under(1), UNKNOWN).fence(2, 0);

        assertThat(story.endsWith(0)).containsOnly(FENCED_WRITE);
    }

    @Test
    void anOldWriterGetsPastAFenceThatOnlyATailShowed() {
        story.fence(1, 0).fenceFails(NO_EPOCH, Result.UNKNOWN).tail(0, 0, 2).append(0, under(1), UNKNOWN);

        assertThat(story.endsWith(0)).containsOnly(FENCED_WRITE);
    }

    @Test
    void aWriterWithNoEpochGetsPastAFence() {
        story.fence(1, 0).append(0, 1, UNKNOWN);

        assertThat(story.endsWith(0)).containsOnly(FENCED_WRITE);
    }

    @Test
    void aWriterWithNoEpochGetsInBeforeTheLift() {
        story.fence(1, 0).append(0, 1, UNKNOWN).lift(1, 1);

        assertThat(story.endsWith(0)).containsOnly(FENCED_WRITE);
    }

    @Test
    void anEpochStillWritesAfterItsLift() {
        story.fence(1, 0).lift(1, 0).append(0, under(1), UNKNOWN);

        assertThat(story.endsWith(0)).containsOnly(FENCED_WRITE);
    }

    @Test
    void anOldWriterLiftsItsSuccessorsFence() {
        story.fence(1, 0).fence(2, 0).lift(1, 0);

        assertThat(story.endsWith()).containsOnly(FENCED_WRITE);
    }

    @Test
    void anEpochIsGivenTwice() {
        story.fence(1, 0).meanwhile().fence(1, 0);

        assertThat(story.endsWith()).containsOnly(EPOCH_TWICE);
    }

    @Test
    void aLiftMakesTheLogForgetItsEpochs() {
        story.fence(2, 0).lift(2, 0).fence(1, 0);

        assertThat(story.endsWith()).containsOnly(EPOCH_GOES_BACK);
    }

    @Test
    void aTailShowsAnOldEpoch() {
        story.fence(1, 0).fence(2, 0).tail(0, 0, 1);

        assertThat(story.endsWith()).containsOnly(EPOCH_GOES_BACK);
    }

    @Test
    void aTailShowsNoFenceThoughOneIsUp() {
        story.fence(1, 0).tail(0);

        assertThat(story.endsWith()).containsOnly(EPOCH_GOES_BACK);
    }

    @Test
    void twoFencesReplaceTheSameEpoch() {
        story.fence(1, 0).fenceIf(1, 2, 0).meanwhile().fenceIf(1, 3, 0);

        assertThat(story.endsWith()).containsOnly(TWO_WINNERS);
    }

    @Test
    void aFenceCountsRecordsThatAreLaterGone() {
        story.append(0, 1, UNKNOWN).fence(1, 1);

        assertThat(story.endsWith()).containsOnly(READ_THEN_GONE);
    }

    @Test
    void aFenceMissesAnAcknowledgedRecord() {
        story.append(0, 1, 0).fence(1, 0).read(0, 0);

        assertThat(story.endsWith(0)).containsOnly(FENCED_WRITE);
    }

    @Test
    void theHolderIsRefusedBeforeAnyRivalCame() {
        story.fence(1, 0).refused(0, under(1), Remark.FENCED).fence(2, 0);

        assertThat(story.endsWith()).containsOnly(FALSE_REFUSAL);
    }

    @Test
    void theHolderIsRefusedAndLaterAdmitted() {
        story.fence(1, 0)
                .fenceFails(NO_EPOCH, Result.UNKNOWN)
                .refused(0, under(1), Remark.FENCED)
                .append(1, under(1), 0)
                .read(0, 1);

        assertThat(story.endsWith(1)).containsOnly(FALSE_REFUSAL);
    }

    @Test
    void aLogStaysShutAfterItsLift() {
        story.fence(1, 0).lift(1, 0).refused(0, Terms.NONE, Remark.FENCED);

        assertThat(story.endsWith()).containsOnly(FALSE_REFUSAL);
    }

    @Test
    void aFenceIsRefusedBecauseOfItsOwnFirstTry() {
        story.fence(1, 0).fenceFails(1, Result.FENCED);

        assertThat(story.endsWith()).containsOnly(FALSE_REFUSAL);
    }

    @Test
    void aLiftIsRefusedBecauseOfItsOwnFirstTry() {
        story.fence(1, 0).liftFails(1, Result.FENCED);

        assertThat(story.endsWith()).containsOnly(FALSE_REFUSAL);
    }

    private static Terms under(long epoch) {
        return Terms.NONE.ifEpoch(epoch);
    }
}
