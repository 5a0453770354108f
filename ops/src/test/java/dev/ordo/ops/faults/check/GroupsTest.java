package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.COMMIT_GOES_BACK;
import static dev.ordo.ops.faults.history.Anomaly.Kind.GROUP_SKIPS;
import static dev.ordo.ops.faults.history.Anomaly.Kind.STALE_COMMIT;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TWO_OWNERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Result;
import org.junit.jupiter.api.Test;

/** Doctored histories of a consumer group. */
class GroupsTest {
    private static final int ANNA = 1;
    private static final int BEN = 2;

    private final Story story = new Story(Log.SHARDS.get(0));

    @Test
    void whatWasNotCommittedIsDeliveredAgain() {
        story.delivery(ANNA, 0, 5)
                .commit(ANNA, 5, Result.DONE)
                .delivery(ANNA, 5, 9)
                .delivery(ANNA, 9, 12);
        story.delivery(BEN, 5, 8).commit(ANNA, 12, Result.FENCED).committed(5).delivery(ANNA, 5, 7);

        assertThat(story.endsWith()).isEmpty();
    }

    @Test
    void aCommitInDoubtMayCountOrNot() {
        story.delivery(ANNA, 0, 5).commit(ANNA, 5, Result.UNKNOWN).committed(0).delivery(BEN, 5, 8);

        assertThat(story.endsWith()).isEmpty();
    }

    @Test
    void aStaleCommitThatAdvancesNothingIsHarmless() {
        story.delivery(ANNA, 0, 5)
                .delivery(BEN, 0, 8)
                .commit(ANNA, 5, Result.DONE)
                .meanwhile()
                .commit(BEN, 8, Result.DONE);

        assertThat(story.endsWith()).isEmpty();
    }

    @Test
    void aNewOwnerStartsAfterUncommittedRecords() {
        story.delivery(ANNA, 0, 5).delivery(BEN, 5, 8);

        assertThat(story.endsWith()).containsOnly(GROUP_SKIPS);
    }

    @Test
    void anOwnerJumpsAhead() {
        story.delivery(ANNA, 0, 5).delivery(ANNA, 6, 8);

        assertThat(story.endsWith()).containsOnly(GROUP_SKIPS);
    }

    @Test
    void aRefusedCommitTakesEffect() {
        story.delivery(ANNA, 0, 5).commit(ANNA, 5, Result.FENCED).committed(5);

        assertThat(story.endsWith()).containsOnly(GROUP_SKIPS);
    }

    @Test
    void aShardMovesWhileItsLeaseRuns() {
        story.delivery(ANNA, 0, 5).holding(ANNA).delivery(BEN, 0, 5);

        assertThat(story.endsWith()).containsOnly(TWO_OWNERS);
    }

    @Test
    void anOldOwnerReadsOnBesideTheNewOne() {
        story.delivery(ANNA, 0, 5).delivery(BEN, 0, 5).delivery(ANNA, 5, 8);

        assertThat(story.endsWith()).containsOnly(TWO_OWNERS);
    }

    @Test
    void anOldOwnerCommits() {
        story.delivery(ANNA, 0, 5).delivery(BEN, 0, 3).commit(ANNA, 5, Result.DONE);

        assertThat(story.endsWith()).containsOnly(STALE_COMMIT);
    }

    @Test
    void aMemberCommitsAfterItHasLeft() {
        story.delivery(ANNA, 0, 5).leave(ANNA).commit(ANNA, 5, Result.DONE);

        assertThat(story.endsWith()).containsOnly(STALE_COMMIT);
    }

    @Test
    void theStatusForgetsACommit() {
        story.delivery(ANNA, 0, 5).commit(ANNA, 5, Result.DONE).committed(0);

        assertThat(story.endsWith()).containsOnly(COMMIT_GOES_BACK);
    }

    @Test
    void aNewOwnerStartsBeforeTheCommittedOffset() {
        story.delivery(ANNA, 0, 5).commit(ANNA, 5, Result.UNKNOWN).committed(5).delivery(BEN, 0, 5);

        assertThat(story.endsWith()).containsOnly(COMMIT_GOES_BACK);
    }
}
