package dev.ordo.broker.metadata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.protocol.RebalanceRequest;
import dev.ordo.raft.ReplicaId;
import dev.ordo.raft.Standing;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MovePlanTest {
    @ParameterizedTest
    @CsvSource({"3, 4, 12, 3, 9", "3, 5, 10, 3, 12", "3, 6, 300, 3, 450", "1, 3, 6, 1, 4", "4, 5, 20, 2, 8"})
    void newBrokersGetTheirShareByTheFewestCopies(int before, int after, int shards, int replicas, int copies) {
        ModelCluster cluster = ModelCluster.of(before);
        cluster.create("t", shards, replicas);

        IntStream.rangeClosed(before + 1, after).forEach(id -> cluster.join(id, ""));
        cluster.settle();

        assertThat(cluster.replicasOf("t")).containsOnly(shards * replicas / after);
        assertThat(cluster.leadersOf("t")).containsOnly(shards / after);
        assertThat(cluster.replicasCopied).isEqualTo(copies);
        assertThat(cluster.metadata.rebalancing().asked()).isFalse();
    }

    @Test
    void aClusterThatHasNotFormedHasNothingToMove() {
        MovePlan plan = ModelCluster.of(0).plan();

        assertThat(plan.pending()).isZero();
        assertThat(plan.isStill()).isTrue();
    }

    @Test
    void topicsOfOneShardAreSpreadOverTheCluster() {
        ModelCluster cluster = ModelCluster.of(3);
        IntStream.range(0, 8).forEach(i -> cluster.create("t" + i, 1, 3));

        cluster.join(4, "");
        cluster.settle();

        List<List<Integer>> all = IntStream.range(0, 8)
                .mapToObj(i -> cluster.placementOf("t" + i).get(0))
                .toList();
        assertThat(cluster.count(all, group -> group)).containsOnly(6);
        assertThat(cluster.count(all, group -> group.subList(0, 1))).containsOnly(2);
    }

    @Test
    void nothingIsSpreadUnlessARebalanceIsAskedFor() {
        ModelCluster cluster = ModelCluster.of(4);
        cluster.down.add(4);
        cluster.create("t", 8, 3);
        cluster.down.clear();
        assertThat(cluster.plan().next()).isEmpty();

        cluster.rebalance(2);
        cluster.apply(cluster.plan().next().orElseThrow());

        assertThat(cluster.plan().underWay()).hasSize(2);
        assertThat(cluster.plan().next()).isEmpty();
        assertThat(cluster.plan().pending()).isPositive();
    }

    @Test
    void replicasAndVotersGoToDifferentRacksHoweverUnevenThatIs() {
        ModelCluster cluster = new ModelCluster("a", "a", "b", "b");
        cluster.create("early", 8, 3);
        assertThat(cluster.placementOf("early"))
                .allSatisfy(group -> assertThat(group).containsAnyOf(1, 2).containsAnyOf(3, 4));

        cluster.join(5, "c");
        cluster.settle();
        cluster.create("late", 8, 3);

        assertThat(cluster.replicasOf("early")).containsExactly(4, 4, 4, 4, 8);
        assertThat(cluster.replicasOf("late")).containsExactly(4, 4, 4, 4, 8);
        assertThat(cluster.voters()).contains(3, 5);
    }

    @Test
    void theMetadataGoesFromOneVoterToThreeAndByWishToFive() {
        ModelCluster cluster = ModelCluster.of(1);
        cluster.join(2, "");
        cluster.settle();
        assertThat(cluster.voters()).containsExactly(1);

        List.of(3, 4, 5).forEach(id -> cluster.join(id, ""));
        cluster.settle();
        assertThat(cluster.voters()).hasSize(3);

        cluster.announce(2, "", 5);
        cluster.settle();
        assertThat(cluster.voters()).hasSize(5);
    }

    @Test
    void aDeadBrokersReplicasMoveOnlyOnItsDecommission() {
        ModelCluster cluster = ModelCluster.of(3);
        cluster.create("t", 4, 3);
        cluster.down.add(2);
        cluster.gone.add(2);
        cluster.join(4, "");
        cluster.settle();
        assertThat(cluster.replicasOf("t")).containsExactly(4, 4, 4, 0);

        cluster.apply(cluster.decommissioning(2));
        cluster.settle();

        assertThat(cluster.metadata.decommissioned()).containsExactly(2);
        assertThat(cluster.replicasOf("t")).containsExactly(4, 4, 4);
        assertThat(cluster.voters()).containsExactlyInAnyOrder(1, 3, 4);
        cluster.apply(new Change.Join(2, cluster.newId()));
        assertThat(cluster.metadata.member(2)).isNull();
    }

    @Test
    void aMoveWhoseTargetIsGoneIsTurnedAndWordOfItsOldEndIsVoid() {
        ModelCluster cluster = ModelCluster.of(3);
        cluster.create("t", 1, 1);
        cluster.apply(cluster.resizing(cluster.metadata.live("t"), 2));
        cluster.apply(cluster.plan().next().orElseThrow());
        PlacedGroup first = cluster.plan().underWay().get(0);
        ReplicaId target = first.shard().newcomers().get(0);

        cluster.down.add(target.broker());
        assertThat(cluster.plan().isStill()).isTrue();
        cluster.gone.add(target.broker());
        cluster.apply(cluster.plan().next().orElseThrow());
        cluster.apply(new Change.FinishMove(first.log(), first.shard().revision()));

        assertThat(cluster.metadata.placementOf(first.log()).holders())
                .hasSize(3)
                .contains(target);
        cluster.settle();
        assertThat(cluster.metadata.placementOf(first.log()).holders())
                .hasSize(2)
                .doesNotContain(target);
    }

    @Test
    void aMoveThatFillsItsTargetsDiskGoesBack() {
        ModelCluster cluster = ModelCluster.of(3);
        cluster.create("t", 4, 3);
        cluster.join(4, "");
        cluster.apply(cluster.plan().next().orElseThrow());

        cluster.full.add(4);
        cluster.settle();

        assertThat(cluster.replicasOf("t")).containsExactly(4, 4, 4, 0);
        assertThat(cluster.plan().underWay()).isEmpty();
    }

    @Test
    void anOldReplicaStaysWhileAnotherMayNeedItsRecords() {
        ModelCluster cluster = ModelCluster.of(4);
        cluster.create("t", 1, 3);
        cluster.apply(cluster.decommissioning(3));
        cluster.apply(cluster.plan().next().orElseThrow());
        Shard shard = cluster.metadata.live("t").shards().get(0);
        ReplicaId newcomer = shard.newcomers().get(0);
        ReplicaId stayer = shard.replicas().get(0);
        Standing whole = new Standing(0, 9, false);
        Standing damaged = new Standing(0, 9, true);
        Predicate<Map<ReplicaId, Standing>> letsGo =
                standings -> Safety.canLetGo(cluster.metadata, shard, cluster.liveness()::isUp, standings);

        assertThat(letsGo)
                .accepts(Map.of(newcomer, whole))
                .rejects(Map.of(stayer, whole))
                .rejects(Map.of(newcomer, damaged))
                .rejects(Map.of(newcomer, whole, stayer, damaged));
        cluster.down.add(3);
        assertThat(letsGo).accepts(Map.of(newcomer, damaged));
        cluster.apply(cluster.setting(3, Member.State.ACTIVE));
        assertThat(letsGo).rejects(Map.of(newcomer, damaged));
    }

    @Test
    void fewerReplicasKeepThoseThatAreUpAndTheCoordinatorFollows() {
        ModelCluster cluster = ModelCluster.of(3);
        cluster.create("t", 3, 3);
        cluster.apply(Change.AddCoordinator.placed(cluster.metadata.live("t"), cluster.metadata, id -> true));
        cluster.down.add(1);

        cluster.apply(cluster.resizing(cluster.metadata.live("t"), 2));
        cluster.settle();

        assertThat(cluster.replicasOf("t")).containsExactly(0, 4, 4);
    }

    @Test
    void aDrainedBrokerGetsNewReplicasOnlyIfItMust() {
        ModelCluster cluster = ModelCluster.of(4);
        cluster.apply(cluster.draining(4));
        cluster.create("three", 4, 3);
        cluster.create("four", 1, 4);
        cluster.rebalance(8);
        cluster.settle();

        assertThat(cluster.replicasOf("three")).containsExactly(4, 4, 4, 0);
        assertThat(cluster.replicasOf("four")).containsOnly(1);
        assertThat(cluster.plan().pending()).isPositive();
    }

    @Test
    void aDrainThatWouldCostAMajorityIsRefused() {
        assertThatThrownBy(() -> ModelCluster.of(1).draining(1)).hasMessageContaining("no other broker");

        ModelCluster cluster = ModelCluster.of(5);
        cluster.create("t", 5, 3);
        cluster.apply(cluster.draining(1));
        assertThatThrownBy(() -> cluster.draining(2))
                .hasMessageContaining("the metadata would have no majority without broker 2, because broker 1 is");

        cluster.apply(cluster.setting(1, Member.State.ACTIVE));
        cluster.down.add(5);
        assertThatThrownBy(() -> cluster.draining(4)).hasMessageMatching("t/\\d would have no majority.*broker 5 is.*");
    }

    @Test
    void aDrainCountsTheLineupThatAMoveMayHaveReached() {
        ModelCluster cluster = ModelCluster.of(4);
        cluster.apply(cluster.decommissioning(3));
        cluster.apply(cluster.plan().next().orElseThrow());

        cluster.down.add(2);
        assertThatThrownBy(() -> cluster.draining(4)).hasMessageContaining("without broker 4, because broker 2 is");

        cluster.down.clear();
        cluster.apply(cluster.draining(4));
        assertThatThrownBy(() -> cluster.draining(1)).hasMessageContaining("without broker 1, because broker 4 is");
    }

    @Test
    void aDecommissionThatWouldCostAQuorumIsRefused() {
        assertThatThrownBy(() -> ModelCluster.of(3).decommissioning(3)).hasMessageContaining("has 3 voters");

        ModelCluster cluster = ModelCluster.of(4);
        cluster.create("wide", 1, 4);
        assertThatThrownBy(() -> cluster.decommissioning(4)).hasMessageContaining("topic 'wide' has 4 replicas");

        cluster.apply(cluster.resizing(cluster.metadata.live("wide"), 1));
        cluster.settle();
        int only = cluster.placementOf("wide").get(0).get(0);
        cluster.down.add(only);
        assertThatThrownBy(() -> cluster.decommissioning(only)).hasMessageContaining("wide/0 has no majority");
    }

    @Test
    void ofTwoRequestsThatAreEachSafeAloneOnlyTheFirstHolds() {
        ModelCluster cluster = ModelCluster.of(4);
        cluster.create("t", 1, 3);
        List<Change> rivals = List.of(
                cluster.decommissioning(3),
                cluster.resizing(cluster.metadata.live("t"), 4),
                cluster.creation("wide", "{\"replicas\": 4}"));

        cluster.apply(cluster.decommissioning(4));
        Metadata afterFirst = cluster.metadata;
        rivals.forEach(cluster::apply);

        assertThat(cluster.metadata).isSameAs(afterFirst);
    }

    @ParameterizedTest
    @CsvSource({"1KiB, 8, 64KiB or more", "fast, 8, not 'fast'", "1MiB, 0, from 1 to 64"})
    void badLimitsAreNamed(String copyRate, int maxMoves, String message) {
        assertThatThrownBy(() -> Rebalancing.AT_FIRST.after(new RebalanceRequest(copyRate, maxMoves)))
                .hasMessageContaining(message);
    }
}
