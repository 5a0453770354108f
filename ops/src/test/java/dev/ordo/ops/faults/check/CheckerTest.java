package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.ALTERED;
import static dev.ordo.ops.faults.history.Anomaly.Kind.BAD_TIMESTAMP;
import static dev.ordo.ops.faults.history.Anomaly.Kind.DUPLICATE;
import static dev.ordo.ops.faults.history.Anomaly.Kind.GAP;
import static dev.ordo.ops.faults.history.Anomaly.Kind.INTERLEAVED_BATCH;
import static dev.ordo.ops.faults.history.Anomaly.Kind.LOST;
import static dev.ordo.ops.faults.history.Anomaly.Kind.NEVER_SENT;
import static dev.ordo.ops.faults.history.Anomaly.Kind.NOT_WRITTEN_APPEARS;
import static dev.ordo.ops.faults.history.Anomaly.Kind.NO_PROGRESS;
import static dev.ordo.ops.faults.history.Anomaly.Kind.PRODUCER_ORDER;
import static dev.ordo.ops.faults.history.Anomaly.Kind.READER_GOES_BACK;
import static dev.ordo.ops.faults.history.Anomaly.Kind.READER_SKIPS;
import static dev.ordo.ops.faults.history.Anomaly.Kind.READ_THEN_GONE;
import static dev.ordo.ops.faults.history.Anomaly.Kind.REAL_TIME_INVERSION;
import static dev.ordo.ops.faults.history.Anomaly.Kind.REPLICAS_DIFFER;
import static dev.ordo.ops.faults.history.Anomaly.Kind.STALE_TAIL;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TORN_BATCH;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TWO_AT_ONE_OFFSET;
import static dev.ordo.ops.faults.history.Anomaly.Kind.UNSEEN;
import static dev.ordo.ops.faults.history.Anomaly.Kind.WRONG_OFFSET;
import static dev.ordo.ops.faults.history.Verdict.NOT_WRITTEN;
import static dev.ordo.ops.faults.history.Verdict.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.ops.faults.history.Content;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Run;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each story has one thing wrong with it, and the checker must name that and nothing else. */
class CheckerTest {
    private final Story story = new Story(Log.GLOBAL);

    @Test
    void aFaithfulHistoryHasNoAnomaly() {
        story.append(0, 2, 0)
                .tail(2)
                .append(2, 2, UNKNOWN)
                .append(4, 1, UNKNOWN)
                .append(5, 1, NOT_WRITTEN);
        story.pipeline(6, 2, 4).pipeline(8, 2, UNKNOWN).read(0, 0, 1, 2).readToTail(3, 3, 6, 7);

        assertThat(story.endsWith(0, 1, 2, 3, 6, 7, 8)).isEmpty();
    }

    @Test
    void callsThatOverlapMayTakeEffectInEitherOrder() {
        story.append(0, 1, 1).meanwhile().append(1, 1, 0).meanwhile().tail(0).read(0, 1, 0);

        assertThat(story.endsWith(1, 0)).isEmpty();
    }

    @Test
    void aRecordInDoubtMayLandLongAfterItsAnswer() {
        assertThat(story.append(0, 1, UNKNOWN).append(1, 1, 0).read(0, 1).endsWith(1, 0))
                .isEmpty();
    }

    @Test
    void anAcknowledgedRecordIsLost() {
        assertThat(story.append(0, 1, 0).append(1, 1, 1).read(0, 0).endsWith(0)).containsOnly(LOST, UNSEEN);
    }

    @Test
    void anAcknowledgedRecordReachesNoReader() {
        assertThat(story.append(0, 2, 0).read(0, 0).endsWith(0, 1)).containsOnly(UNSEEN);
    }

    @Test
    void aRetryIsWrittenAgain() {
        assertThat(story.append(0, 1, 0).read(0, 0).endsWith(0, 0)).containsOnly(DUPLICATE);
    }

    @Test
    void aRetryIsAnsweredWithOtherOffsets() {
        assertThat(story.append(0, 2, 1).read(0, 0, 1).endsWith(0, 1)).containsOnly(WRONG_OFFSET);
    }

    @Test
    void aRecordComesFromNowhere() {
        assertThat(story.endsWith(2_000_000_000)).containsOnly(NEVER_SENT);
    }

    @Test
    void aRecordOfAnotherLogAppears() {
        assertThat(story.endsWith(Story.ID_IN_ANOTHER_LOG)).containsOnly(NEVER_SENT);
    }

    @Test
    void aStoredRecordIsAltered() {
        assertThat(story.append(0, 1, UNKNOWN).endsWith(Content.ALTERED)).containsOnly(ALTERED);
    }

    @Test
    void aReaderIsServedDamage() {
        assertThat(story.append(0, 1, UNKNOWN).read(0, Content.ALTERED).endsWith(0))
                .containsOnly(ALTERED);
    }

    @Test
    void aRefusedRecordAppears() {
        assertThat(story.append(0, 1, NOT_WRITTEN).endsWith(0)).containsOnly(NOT_WRITTEN_APPEARS);
    }

    @Test
    void aReaderSeesAnotherRecordAtAnOffset() {
        story.append(0, 1, UNKNOWN).append(1, 1, UNKNOWN).read(0, 1);

        assertThat(story.endsWith(0, 1)).containsOnly(TWO_AT_ONE_OFFSET);
    }

    @Test
    void aReplicaStoresAnOffsetTwice() {
        story.append(0, 1, UNKNOWN).append(1, 1, UNKNOWN);

        assertThat(story.endsWith(List.of(new Run(0, 0, 1, 0), new Run(0, 1, 1, 0))))
                .containsOnly(TWO_AT_ONE_OFFSET);
    }

    @Test
    void theOffsetsHaveAGap() {
        story.append(0, 1, UNKNOWN).append(1, 1, UNKNOWN);

        assertThat(story.endsWith(List.of(new Run(0, 0, 1, 0), new Run(2, 1, 1, 0))))
                .containsOnly(GAP);
    }

    @Test
    void theOffsetsDoNotStartAtZero() {
        assertThat(story.append(0, 1, UNKNOWN).endsWith(List.of(new Run(1, 0, 1, 0))))
                .containsOnly(GAP);
    }

    @Test
    void halfABatchIsWritten() {
        assertThat(story.append(0, 3, UNKNOWN).endsWith(0, 1)).containsOnly(TORN_BATCH);
    }

    @Test
    void anotherRecordGetsInsideABatch() {
        assertThat(story.append(0, 2, UNKNOWN).append(2, 1, UNKNOWN).endsWith(0, 2, 1))
                .containsOnly(INTERLEAVED_BATCH);
    }

    @Test
    void aProducersRecordsChangePlaces() {
        assertThat(story.pipeline(0, 1, UNKNOWN).pipeline(1, 1, UNKNOWN).endsWith(1, 0))
                .containsOnly(PRODUCER_ORDER);
    }

    @Test
    void aProducersRecordIsWrittenWithoutAnEarlierOne() {
        assertThat(story.pipeline(0, 2, UNKNOWN).pipeline(2, 1, UNKNOWN).endsWith(0, 2))
                .containsOnly(PRODUCER_ORDER);
    }

    @Test
    void aRecordOvertakesOneThatWasAlreadyAcknowledged() {
        assertThat(story.append(0, 1, 1).append(1, 1, 0).read(0, 1, 0).endsWith(1, 0))
                .containsOnly(REAL_TIME_INVERSION);
    }

    @Test
    void aRecordOvertakesOneThatWasAlreadyRead() {
        story.append(0, 1, UNKNOWN).read(1, 0).append(1, 1, UNKNOWN);

        assertThat(story.endsWith(1, 0)).containsOnly(REAL_TIME_INVERSION);
    }

    @Test
    void aReaderSkips() {
        assertThat(story.append(0, 2, UNKNOWN).readExpecting(0, 1, 1).endsWith(0, 1))
                .containsOnly(READER_SKIPS);
    }

    @Test
    void aReaderGoesBack() {
        assertThat(story.append(0, 2, UNKNOWN).readExpecting(1, 0, 0).endsWith(0, 1))
                .containsOnly(READER_GOES_BACK);
    }

    @Test
    void aRecordIsReadAndLaterGone() {
        assertThat(story.append(0, 1, UNKNOWN).read(0, 0).endsWith()).containsOnly(READ_THEN_GONE);
    }

    @Test
    void aTailCountsRecordsThatAreLaterGone() {
        assertThat(story.append(0, 1, UNKNOWN).tail(1).endsWith()).containsOnly(READ_THEN_GONE);
    }

    @Test
    void aTailMissesAnAcknowledgedRecord() {
        assertThat(story.append(0, 2, 0).tail(1).read(0, 0, 1).endsWith(0, 1)).containsOnly(STALE_TAIL);
    }

    @Test
    void aReaderIsToldTooSoonThatItHasCaughtUp() {
        assertThat(story.append(0, 2, 0).readToTail(0, 0).read(1, 1).endsWith(0, 1))
                .containsOnly(STALE_TAIL);
    }

    @Test
    void aReaderOfTheLastRecordsIsToldThatThereAreNone() {
        assertThat(story.append(0, 2, 0)
                        .readToTail(Operation.Read.ANYWHERE)
                        .read(0, 0, 1)
                        .endsWith(0, 1))
                .containsOnly(STALE_TAIL);
    }

    @Test
    void timeGoesBackInTheLog() {
        story.append(0, 1, UNKNOWN).append(1, 1, UNKNOWN);

        assertThat(story.endsWith(List.of(new Run(0, 0, 1, 9), new Run(1, 1, 1, 8))))
                .containsOnly(BAD_TIMESTAMP);
    }

    @Test
    void aRecordsTimeChangesAfterItWasRead() {
        story.append(0, 1, 0).read(0, 0);

        assertThat(story.endsWith(List.of(new Run(0, 0, 1, 9)))).containsOnly(BAD_TIMESTAMP);
    }

    @Test
    void aFollowerHoldsOtherRecords() {
        story.append(0, 1, UNKNOWN).append(1, 1, UNKNOWN).onOneReplica(1, 0);

        assertThat(story.endsWith(0, 1)).containsOnly(REPLICAS_DIFFER);
    }

    @Test
    void aFollowerNeverCatchesUp() {
        assertThat(story.pipeline(0, 2, UNKNOWN).onOneReplica(0).endsWith(0, 1)).containsOnly(REPLICAS_DIFFER);
    }

    @Test
    void aLogTakesNothingAfterHealing() {
        assertThat(story.append(0, 1, 0)
                        .neverRecovers()
                        .append(1, 1, UNKNOWN)
                        .read(0, 0)
                        .endsWith(0))
                .containsOnly(NO_PROGRESS);
    }
}
