package dev.ordo.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.GroupCall.Poll;
import dev.ordo.protocol.GroupCall.Poll.Stage;
import dev.ordo.protocol.Membership;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Message.Renewed.Standing;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TenureTest {
    private static final Duration LEASE = Duration.ofSeconds(5);
    private static final Membership ANN = new Membership("billing", "ann", 1);
    private static final Membership BOB = new Membership("billing", "bob", 2);

    private final SimulatedCoordinator coordinator = new SimulatedCoordinator(2);
    private GroupCall.Terms terms = new GroupCall.Terms(LEASE, false);

    @Test
    void anIdleMemberWritesNothing() {
        long generation = join(ANN).generation();
        commit(ANN, generation, Map.of(0, 0L, 1, 0L));
        int entries = coordinator.entries;

        for (int poll = 0; poll < 10; poll++) {
            coordinator.pass(LEASE.dividedBy(2));
            assertThat(sync(ANN, generation, null)).isInstanceOf(Message.Assigned.class);
            assertThat(commit(ANN, generation, Map.of(0, 0L, 1, 0L))).isInstanceOf(Message.Done.class);
        }

        assertThat(coordinator.entries).isEqualTo(entries);
    }

    @Test
    void aCommitIsAllOrNothing() {
        long before = join(ANN).generation();
        join(BOB);
        sync(ANN, before, null);

        assertRefused(commit(ANN, before, Map.of(0, 5L, 1, 5L)), ErrorCode.LEASE_LOST);
        assertThat(coordinator.claims("billing")).allMatch(claim -> claim.committed() == null);
        assertThat(commit(ANN, before, Map.of(0, 5L))).isInstanceOf(Message.Done.class);
    }

    @Test
    void aShardThatCameBackIsNotTheOneThatWasRead() {
        long before = join(ANN).generation();
        join(BOB);
        long between = ((Message.Assigned) sync(ANN, before, null)).generation();
        coordinator.call(tenure -> tenure.leave(GroupCall.Leave.of(BOB)));

        assertThat(((Message.Assigned) sync(ANN, between, null)).starts()).containsOnlyKeys(1);
        assertRefused(commit(ANN, before, Map.of(1, 5L)), ErrorCode.LEASE_LOST);
    }

    @Test
    void aFailOverMovesNoShardAndStartsTheLeaseAnew() {
        long generation = join(ANN).generation();
        coordinator.pass(LEASE.minusMillis(1));

        coordinator.failOver(true);
        coordinator.pass(LEASE);
        coordinator.commitAll();

        assertThat(sync(ANN, generation, null)).isEqualTo(new Message.Assigned(generation, List.of(0, 1), Map.of()));
    }

    @Test
    void aLeaseWhoseEndIsOnItsWayCannotBeRenewed() {
        long generation = join(ANN).generation();
        coordinator.pass(LEASE);

        assertThat(renew(ANN, generation, 0, null)).isCompletedWithValue(new Message.Renewed(Standing.LOST));
    }

    @Test
    void aLeaseRunsFromAPollsAnswer() {
        long generation = ((Message.Assigned) sync(ANN, 0, new Poll(7, Stage.OPENING))).generation();
        coordinator.pass(LEASE.multipliedBy(2));
        renew(ANN, generation, 0, new Poll(7, Stage.ANSWERED));

        coordinator.pass(LEASE.minusMillis(1));
        coordinator.commitAll();
        assertThat(coordinator.claims("billing")).allMatch(claim -> claim.isOwnedBy("ann"));

        coordinator.pass(Duration.ofMillis(1));
        coordinator.commitAll();
        assertThat(coordinator.claims("billing")).allMatch(claim -> claim.owner() == null);
    }

    @Test
    void aPollThatItsClientAbandonedGivesNoShardAway() {
        long generation = ((Message.Assigned) sync(ANN, 0, new Poll(7, Stage.OPENING))).generation();
        sync(ANN, generation, new Poll(8, Stage.OPENING));
        join(BOB);

        assertRefused(sync(ANN, generation, new Poll(7, Stage.WAITING)), ErrorCode.LEASE_LOST);
        assertThat(coordinator.claims("billing")).allMatch(claim -> claim.isOwnedBy("ann"));
    }

    @Test
    void aWaitingMemberHearsAtOnceThatAnotherHasLeft() {
        join(ANN);
        CompletableFuture<Message.Reply> waiting = renew(BOB, join(BOB).generation(), 1_000, null);
        assertThat(waiting).isNotDone();

        coordinator.call(tenure -> tenure.leave(GroupCall.Leave.of(ANN)));

        assertThat(waiting).isCompletedWithValue(new Message.Renewed(Standing.DUE));
    }

    @Test
    void aShardThatMovesBeforeItsFirstCommitSkipsNothing() {
        terms = new GroupCall.Terms(LEASE, true);
        coordinator.tail = 10;
        long ann = join(ANN).generation();
        coordinator.tail = 20;
        long bob = join(BOB).generation();
        sync(ANN, ann, null);

        assertThat(((Message.Assigned) sync(BOB, bob, null)).starts()).isEqualTo(Map.of(1, 10L));
    }

    @Test
    void aLoneMemberWhoseLeaseEndsBeforeItsFirstCommitSkipsNothing() {
        terms = new GroupCall.Terms(LEASE, true);
        coordinator.tail = 10;
        long generation = join(ANN).generation();
        coordinator.tail = 20;
        coordinator.pass(LEASE);
        coordinator.commitAll();

        assertThat(((Message.Assigned) sync(ANN, generation, null)).starts()).isEqualTo(Map.of(0, 10L, 1, 10L));
    }

    @Test
    void aFreshStartOfAnEmptyGroupLooksForTheLatestAgain() {
        terms = new GroupCall.Terms(LEASE, true);
        coordinator.tail = 10;
        join(ANN);
        coordinator.call(tenure -> tenure.leave(GroupCall.Leave.of(ANN)));
        coordinator.tail = 20;

        assertThat(join(BOB).starts()).isEqualTo(Map.of(0, 20L, 1, 20L));
    }

    @Test
    void aNewcomerGetsTheShardThatNobodyReads() {
        long ann = join(ANN).generation();
        long bob = join(BOB).generation();
        sync(ANN, ann, null);
        bob = ((Message.Assigned) sync(BOB, bob, null)).generation();
        coordinator.call(tenure -> tenure.leave(GroupCall.Leave.of(ANN)));

        assertThat(join(ANN).shards()).containsExactly(0);
        assertThat(sync(BOB, bob, null)).isEqualTo(new Message.Assigned(bob, List.of(1), Map.of()));
    }

    @Test
    void aTenureThatHasEndedWritesNothingMoreAndKeepsNobodyWaiting() {
        long ann = join(ANN).generation();
        coordinator.pass(LEASE.dividedBy(2));
        long bob = join(BOB).generation();
        coordinator.begin(tenure -> tenure.commit(new GroupCall.Commit(ANN, ann, Map.of(0, 1L))));
        coordinator.pass(LEASE.dividedBy(2));

        CompletableFuture<Message.Reply> late = coordinator.begin(tenure -> {
            tenure.end(Refusals.NO_LEADER);
            return tenure.renew(new GroupCall.Renew(BOB, bob, 1_000, null));
        });
        coordinator.commitAll();

        assertThat(late).isCompletedWithValue(Refusals.NO_LEADER);
        assertThat(coordinator.claims("billing")).allMatch(claim -> claim.isOwnedBy("ann"));
    }

    @Test
    void groupsPastTheLimitAreRefused() {
        GroupTable table = new GroupTable(1);
        for (int group = 0; group < GroupTable.MAX_GROUPS; group++) {
            table.apply(new Step.Reset("g" + group, Map.of(0, 0L)));
        }

        assertRefused(table.apply(new Step.Reset("one-more", Map.of(0, 0L))), ErrorCode.TOO_LARGE);
        assertThat(table.apply(new Step.Reset("g0", Map.of(0, 1L)))).isInstanceOf(Message.Done.class);
    }

    private Message.Assigned join(Membership who) {
        return (Message.Assigned) sync(who, 0, null);
    }

    private Message.Reply sync(Membership who, long generation, Poll poll) {
        return coordinator.call(tenure -> tenure.sync(new GroupCall.Sync(who, generation, terms, poll)));
    }

    private CompletableFuture<Message.Reply> renew(Membership who, long generation, int waitMillis, Poll poll) {
        return coordinator.begin(tenure -> tenure.renew(new GroupCall.Renew(who, generation, waitMillis, poll)));
    }

    private Message.Reply commit(Membership who, long generation, Map<Integer, Long> offsets) {
        return coordinator.call(tenure -> tenure.commit(new GroupCall.Commit(who, generation, offsets)));
    }

    private static void assertRefused(Message.Reply reply, ErrorCode code) {
        assertThat(reply)
                .isInstanceOfSatisfying(
                        Message.Failed.class,
                        failed -> assertThat(failed.problem().code()).isEqualTo(code));
    }
}
