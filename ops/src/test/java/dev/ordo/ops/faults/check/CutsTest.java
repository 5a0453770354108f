package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.BAD_CUT;
import static dev.ordo.ops.faults.history.Anomaly.Kind.REPLICAS_DIFFER;
import static dev.ordo.ops.faults.history.Anomaly.Kind.STARTS_DIFFER;
import static dev.ordo.ops.faults.history.Anomaly.Kind.UNORDERED;
import static dev.ordo.ops.faults.history.Anomaly.Kind.WRONG_OFFSET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.ops.faults.check.CutLog.Cut;
import dev.ordo.ops.faults.history.Anomalies;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Run;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A topic of two shards, whose two cuts give the ids 0 to 4 in order. Each test changes one thing on its disks. */
class CutsTest {
    private static final Cut FIRST = cut(0, 0, 1, 2);
    private static final Cut SECOND = cut(1, 2, 2, 3);

    private final Anomalies anomalies = new Anomalies();
    private List<Replica> left = List.of(shard(0, 0, 3));
    private List<Replica> right = List.of(shard(0, 1, 2, 4));
    private List<CutLog> sequencers = List.of(cuts(0, FIRST, SECOND));

    @Test
    void recordsGoByCutAndThenByShardAndTakeTheTimeOfTheirCut() {
        sequencers = List.of(cuts(0, FIRST, new Cut(9, SECOND.before(), SECOND.after())));

        assertThat(merged().runs()).containsExactly(new Run(0, 0, 3, 0), new Run(3, 3, 2, 9));
        assertThat(anomalies.list()).isEmpty();
    }

    @Test
    void aTrimMayEndInsideACut() {
        left = List.of(shard(1, 3));
        right = List.of(shard(1, 2, 4));
        sequencers = List.of(cuts(2, FIRST, SECOND));

        assertThat(merged()).isEqualTo(new Replica(1, Log.GLOBAL, 2, List.of(new Run(2, 2, 3, 0))));
        assertThat(anomalies.list()).isEmpty();
    }

    @Test
    void aWriterIsToldItsShardsOffset() {
        Story story = new Story(Log.GLOBAL)
                .append(0, 1, 0)
                .append(1, 2, 0)
                .pipeline(3, 2, 3)
                .read(0, 0, 1, 2, 3, 4);

        assertThat(story.endsWith(merged().runs())).containsOnly(WRONG_OFFSET);
    }

    @Test
    void aRecordIsInNoCut() {
        left = List.of(shard(0, 0, 3, 5));

        assertThat(found()).containsOnly(UNORDERED);
    }

    @Test
    void aCutOrdersARecordThatItsShardHasLost() {
        right = List.of(shard(0, 1, 2));

        assertThat(found()).containsOnly(BAD_CUT);
    }

    @Test
    void aShardIsTrimmedFurtherThanItsTopic() {
        right = List.of(shard(1, 2, 4));

        assertThat(found()).containsOnly(BAD_CUT);
    }

    @Test
    void aTrimNeverReachesAShard() {
        sequencers = List.of(cuts(1, FIRST, SECOND));

        assertThat(found()).containsOnly(STARTS_DIFFER);
    }

    @Test
    void aCutOrdersARecordAgain() {
        sequencers = List.of(cuts(0, FIRST, cut(1, 1, 2, 3)));

        assertThat(found()).containsOnly(BAD_CUT);
    }

    @Test
    void aCutTakesARecordBack() {
        sequencers = List.of(cuts(0, FIRST, cut(1, 2, 2, 1), cut(2, 1, 2, 3)));

        assertThat(found()).containsOnly(BAD_CUT);
    }

    @Test
    void aFollowerOfTheSequencerHasOtherCuts() {
        sequencers = List.of(cuts(0, FIRST, SECOND), cuts(0, cut(0, 0, 2, 3)));

        assertThat(found()).containsOnly(REPLICAS_DIFFER);
    }

    @Test
    void aFollowerOfTheSequencerStartsElsewhere() {
        sequencers = List.of(cuts(0, FIRST, SECOND), cuts(1, FIRST, SECOND));

        assertThat(found()).containsOnly(STARTS_DIFFER);
    }

    @Test
    void aFollowerOfAShardHasOtherRecords() {
        left = List.of(shard(0, 0, 3), shard(0, 3, 0));

        assertThat(found()).containsOnly(REPLICAS_DIFFER);
    }

    private Replica merged() {
        return Cuts.merge(Log.GLOBAL, List.of(left, right), sequencers, anomalies);
    }

    private List<Anomaly.Kind> found() {
        merged();
        return anomalies.list().stream().map(Anomaly::kind).toList();
    }

    private static Replica shard(long startOffset, int... ids) {
        return new Replica(1, Log.GLOBAL, startOffset, Story.runs(startOffset, ids));
    }

    private static CutLog cuts(long startOffset, Cut... cuts) {
        return new CutLog(1, startOffset, List.of(cuts));
    }

    private static Cut cut(long leftBefore, long rightBefore, long leftAfter, long rightAfter) {
        return new Cut(0, List.of(leftBefore, rightBefore), List.of(leftAfter, rightAfter));
    }
}
