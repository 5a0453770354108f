package dev.ordo.raft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alipay.sofa.jraft.ReplicatorGroup;
import com.alipay.sofa.jraft.core.Replicator;
import dev.ordo.storage.log.DamagedRangeException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class LineupChangesTest extends ThreeHosts {
    private static final ReplicaId NEWCOMER = new ReplicaId(3, 1, 14);
    private static final Lineup TWO = Lineup.ofVoters(VOTERS.subList(0, 2));
    private static final Lineup WITH_NEWCOMER = Lineup.ofVoters(List.of(VOTERS.get(0), VOTERS.get(1), NEWCOMER));
    private static final Aim ARRIVAL = new Aim(WITH_NEWCOMER, List.of(NEWCOMER), List.of());

    @Test
    void aLoneVoterThatWasTheOnlyOneToHearOfItConfirmsNoRead() {
        startWith(1);
        int alone = leader();
        RaftGroup<Long> cutOff = replicas.get(alone);
        List.of(1, 2, 3).stream().filter(id -> id != alone).forEach(this::stop);

        // The other two could have elected a leader, and acknowledged more.
        ((GuardedNode) cutOff.node())
                .changeTo(Lineup.ofVoters(List.of(cutOff.spec().self())), cutOff.term());

        assertThat(cutOff.readBarrier()).failsWithin(Duration.ofSeconds(30));
    }

    @Test
    @Tag("long")
    void aLearnerThatGetsAVoteIsCountedAndAVoterThatLosesItsVoteIsStillFed() {
        startWith(1);
        reach(new Lineup(VOTERS.subList(0, 1), VOTERS.subList(1, 3)));
        append(1);
        assertAllHoldWhatWasAcknowledged();

        reach(new Lineup(VOTERS.subList(1, 2), List.of(VOTERS.get(0), VOTERS.get(2))));
        assertThat(leader()).isEqualTo(2);
        reach(new Lineup(VOTERS.subList(1, 3), VOTERS.subList(0, 1)));
        append(1);

        assertAllHoldWhatWasAcknowledged();
    }

    @Test
    void anIdleGroupsChangeEndsThoughTheNewVoterAnsweredBeforeJraftListened() {
        startWith(1);
        // With one voter, the lead cannot move.
        reach(Lineup.ofVoters(VOTERS.subList(0, 1)));
        RaftGroup<Long> leader = replicas.get(leader());
        ReplicatorGroup replicators = ((NodeSettings) leader.node().getOptions()).replicators;
        replicators.addReplicator(VOTERS.get(1).peerId());
        until(() ->
                Replicator.getNextIndex(replicators.getReplicator(VOTERS.get(1).peerId()))
                        > leader.entries().lastIndex());

        CompletableFuture<Void> change = ((GuardedNode) leader.node()).changeTo(TWO, leader.term());

        assertThat(change).succeedsWithin(Duration.ofSeconds(30));
    }

    @Test
    void aNewcomerGetsNoVoteUntilItsThrottledCopyHasEnded() {
        // Fewer entries than a follower may be behind, and yet megabytes.
        startWith(0);
        for (int i = 0; i < 12; i++) {
            appendLarge();
        }
        reach(TWO);
        hosts.get(3).raft.remove(Set.of(13));
        hosts.get(3).raft.limitCopies(1, Long.MAX_VALUE);
        RaftGroup<Long> newcomer =
                hosts.get(3).open(new GroupSpec(name, NEWCOMER, Lineup.ofVoters(VOTERS), GroupSpec.Pace.CALM));
        replicas.put(3, newcomer);
        replicas.values().forEach(replica -> replica.aimFor(ARRIVAL));

        until(() -> !step(ARRIVAL) && copiedToNewcomer() > 0);
        append(1);
        assertThat(step(ARRIVAL)).isFalse();
        assertThat(copiedToNewcomer()).isLessThan(12);
        assertThat(newcomer.hasVote()).isFalse();
        until(() -> replicas.get(leader()).laggards().isEmpty());

        hosts.get(3).raft.limitCopies(Long.MAX_VALUE, Long.MAX_VALUE);
        reach(WITH_NEWCOMER);
        stop(1);
        append(1);
        assertAllHoldWhatWasAcknowledged();
    }

    @Test
    @Tag("long")
    void damageIsRepairedFromAReplicaThatHasAlreadyLostItsVote() throws IOException {
        startWith(40);
        freeJournal(1);
        Lineup alone = Lineup.ofVoters(VOTERS.subList(0, 1));
        reach(alone);
        replicas.get(1).aimFor(new Aim(alone, List.of(), VOTERS.subList(1, 2)));
        stop(2);
        stop(3);

        rot(1, 5);
        replicas.get(1).log().keepRecent(false);
        assertThatThrownBy(() -> TestHost.lines(replicas.get(1))).isInstanceOf(DamagedRangeException.class);
        until(() -> standingOf(VOTERS.get(0)).awaitsRepair());

        start(2);
        until(() -> !standingOf(VOTERS.get(0)).awaitsRepair());
        assertThat(TestHost.lines(replicas.get(1))).isEqualTo(acknowledged);
    }

    private void appendLarge() {
        String line = "x".repeat(300_000);
        until(() -> {
            RaftGroup<Long> leader = replicas.get(leader());
            return leader.log().nextOffset() > acknowledged.size()
                    || leader.propose(ByteBuffer.wrap(line.getBytes(UTF_8)))
                            .handle((count, failure) -> failure == null)
                            .join();
        });
        acknowledged.add(line);
    }

    private void reach(Lineup lineup) {
        until(() -> step(Aim.at(lineup)));
    }

    private boolean step(Aim aim) {
        return replicas.get(leader()).approach(aim, () -> completedFuture(true)).join();
    }

    private long copiedToNewcomer() {
        return standingOf(NEWCOMER).nextOffset();
    }

    private Standing standingOf(ReplicaId replica) {
        return hosts.get(1).raft.standingsOf(List.of(replica)).join().getOrDefault(replica, new Standing(0, 0, false));
    }
}
