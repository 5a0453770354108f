package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.DUPLICATE;
import static dev.ordo.ops.faults.history.Anomaly.Kind.FALSE_REFUSAL;
import static dev.ordo.ops.faults.history.Anomaly.Kind.LOST;
import static dev.ordo.ops.faults.history.Anomaly.Kind.READER_MOVED;
import static dev.ordo.ops.faults.history.Anomaly.Kind.READ_THEN_GONE;
import static dev.ordo.ops.faults.history.Anomaly.Kind.STARTS_DIFFER;
import static dev.ordo.ops.faults.history.Anomaly.Kind.START_GOES_BACK;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TORN_BATCH;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TRIMMED_SERVED;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TRIMMED_UNASKED;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TWO_AT_ONE_OFFSET;
import static dev.ordo.ops.faults.history.Terms.NO_EPOCH;
import static dev.ordo.ops.faults.history.Verdict.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation.Read;
import dev.ordo.ops.faults.history.Result;
import dev.ordo.ops.faults.history.Terms;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Doctored histories of logs that lose their oldest records. */
class TrimsTest {
    /** These records have about 1 KiB each, so this is twice what retention keeps. */
    private static final int MANY = 2 * Log.CAP_BYTES / 1024;

    private final Story story = new Story(Log.TRIMMED);
    private final Story capped = new Story(Log.CAPPED);

    @Test
    void aTrimTakesRecordsThatNobodyRead() {
        story.append(0, 3, 0)
                .trim(2)
                .readRefused(0, 2)
                .read(2, 2)
                .tail(2, 3, NO_EPOCH)
                .trim(1, 2);

        assertThat(story.startingAt(2).endsWith(2)).isEmpty();
    }

    @Test
    void aTrimInDoubtMayLandLate() {
        story.append(0, 2, 0).trimFails(2, Result.UNKNOWN).read(0, 0).readToTail(Read.ANYWHERE);

        assertThat(story.startingAt(2).endsWith()).isEmpty();
    }

    @Test
    void aReaderThatWasOpenMayStillHoldTrimmedRecords() {
        story.append(0, 1, 0).trim(1).readAhead(0, 0);

        assertThat(story.startingAt(1).endsWith()).isEmpty();
    }

    @Test
    void recordsInDoubtMayHaveBeenTrimmedUnseen() {
        story.append(0, 2, UNKNOWN).pipeline(2, 2, UNKNOWN).read(1, 1).tail(4).trim(3);

        assertThat(story.startingAt(3).endsWith(3)).isEmpty();
    }

    @Test
    void moreIsGoneThanWasTrimmed() {
        story.append(0, 2, 0).trim(1);

        assertThat(story.startingAt(2).endsWith()).containsOnly(TRIMMED_UNASKED);
    }

    @Test
    void recordsAreGoneBeforeTheirTrimWasSent() {
        story.append(0, 1, 0).readRefused(0, 1).trim(1);

        assertThat(story.startingAt(1).endsWith()).containsOnly(TRIMMED_UNASKED);
    }

    @Test
    void aRefusedTrimTakesEffect() {
        story.append(0, 1, 0).trimFails(1, Result.NOT_DONE);

        assertThat(story.startingAt(1).endsWith()).containsOnly(TRIMMED_UNASKED);
    }

    @Test
    void aTailForgetsATrim() {
        story.append(0, 1, 0).trim(1).tail(0, 1, NO_EPOCH);

        assertThat(story.startingAt(1).endsWith()).containsOnly(START_GOES_BACK);
    }

    @Test
    void aTrimAnswersWithLessThanItWasAsked() {
        story.append(0, 2, 0).trim(2, 1);

        assertThat(story.startingAt(2).endsWith()).containsOnly(START_GOES_BACK);
    }

    @Test
    void trimmedRecordsAreBackInTheEnd() {
        story.append(0, 1, 0).read(0, 0).trim(1);

        assertThat(story.endsWith(0)).containsOnly(START_GOES_BACK);
    }

    @Test
    void aFollowerMissesATrim() {
        story.append(0, 2, 0).read(0, 0, 1).trim(1).onOneReplica(0, 1);

        assertThat(story.startingAt(1).endsWith(1)).containsOnly(STARTS_DIFFER);
    }

    @Test
    void aTrimmedRecordIsServed() {
        story.append(0, 1, 0).trim(1).read(0, 0);

        assertThat(story.startingAt(1).endsWith()).containsOnly(TRIMMED_SERVED);
    }

    @Test
    void aReaderIsMovedPastATrimInSilence() {
        story.append(0, 2, 0).trim(1).readExpecting(0, 1, 1);

        assertThat(story.startingAt(1).endsWith(1)).containsOnly(READER_MOVED);
    }

    @Test
    void theFirstRecordThatIsKeptIsRefused() {
        story.append(0, 2, 0).trim(1).readRefused(1, 1).read(1, 1);

        assertThat(story.startingAt(1).endsWith(1)).containsOnly(FALSE_REFUSAL);
    }

    @Test
    void aTrimDoesNotHideALostRecord() {
        story.append(0, 1, 0).meanwhile().append(1, 1, 0).trim(1);

        assertThat(story.startingAt(1).endsWith()).containsOnly(LOST);
    }

    @Test
    void aTrimDoesNotHideTwoRecordsAtOneOffset() {
        story.append(0, 1, UNKNOWN).append(1, 1, UNKNOWN).read(0, 0).read(0, 1).trim(1);

        assertThat(story.startingAt(1).endsWith()).containsOnly(TWO_AT_ONE_OFFSET, READ_THEN_GONE);
    }

    @Test
    void aRepeatOfTrimmedRecordsIsWrittenAgain() {
        story.append(0, Terms.NONE.withKey(0), 0).trim(1).append(0, Terms.NONE.withKey(0), UNKNOWN);

        assertThat(story.startingAt(1).endsWith(0)).containsOnly(DUPLICATE);
    }

    @Test
    void aTrimDoesNotHideATornBatch() {
        story.append(0, 2, UNKNOWN).append(2, 1, 1).read(0, 0).trim(2);

        assertThat(story.startingAt(2).endsWith()).containsOnly(TORN_BATCH);
    }

    @Test
    void retentionTakesWhatIsOverTheLimit() {
        capped.append(0, MANY, 0).read(0, ids(0, MANY)).tail(MANY / 2, MANY, NO_EPOCH);

        assertThat(capped.startingAt(MANY / 2).endsWith(ids(MANY / 2, MANY))).isEmpty();
    }

    @Test
    void retentionTakesTooMuch() {
        capped.append(0, MANY, 0).read(0, ids(0, MANY));

        assertThat(capped.startingAt(MANY * 3 / 4).endsWith(ids(MANY * 3 / 4, MANY)))
                .containsOnly(TRIMMED_UNASKED);
    }

    @Test
    void retentionActsBeforeTheLogIsFull() {
        capped.append(0, 10, 0).tail(5, 10, NO_EPOCH).append(10, MANY - 10, 10).read(5, ids(5, MANY));

        assertThat(capped.startingAt(5).endsWith(ids(5, MANY))).containsOnly(TRIMMED_UNASKED);
    }

    private static int[] ids(int first, int next) {
        return IntStream.range(first, next).toArray();
    }
}
