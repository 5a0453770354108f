package dev.ordo.raft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.alipay.sofa.jraft.rpc.RpcRequests.ErrorResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.google.protobuf.Message;
import dev.ordo.raft.peer.Address;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.PeerPort;
import dev.ordo.raft.peer.Service;
import dev.ordo.raft.peer.Versions;
import io.netty.buffer.Unpooled;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One group on three hosts, over real sockets and disks. */
@Timeout(120)
class RaftGroupTest {
    private static final List<ReplicaId> VOTERS =
            List.of(new ReplicaId(1, 1, 11), new ReplicaId(2, 1, 12), new ReplicaId(3, 1, 13));

    @TempDir
    Path data;

    private final String name = "test-" + UUID.randomUUID();
    private final List<Address> addresses = TestHost.freeAddresses(3);
    private final Map<Integer, TestHost> hosts = new TreeMap<>();
    private final Map<Integer, RaftGroup<Long>> replicas = new TreeMap<>();
    private final List<String> acknowledged = new ArrayList<>();

    @BeforeEach
    void formCluster() {
        List.of(1, 2, 3).forEach(this::start);
        until(() -> hosts.values().stream()
                .allMatch(host -> host.formation.cluster().isPresent()));
        leader();
    }

    @AfterEach
    void stopCluster() {
        List.copyOf(hosts.keySet()).forEach(this::stop);
    }

    @Test
    void acknowledgedEntriesOutliveTheirLeader() {
        append(3, 10);
        int old = leader();
        stop(old);
        append(3, 10);
        start(old);
        assertReplicasHoldAllThatWasAcknowledged();
    }

    @Test
    void aRestartOfEveryHostLosesNothingThoughTheJournalWasRecycled() {
        append(150, 50_000);
        List.of(1, 2, 3).forEach(this::stop);
        List.of(1, 2, 3).forEach(this::start);
        append(1, 10);
        assertReplicasHoldAllThatWasAcknowledged();
    }

    @Test
    void aFollowerThatMissedMoreThanTheJournalHoldsCopiesOnlyWhatItLacks() {
        append(100, 1_000);
        assertReplicasHoldAllThatWasAcknowledged();
        int follower = leader() % 3 + 1;
        stop(follower);
        append(200, 50_000);

        start(follower);
        assertReplicasHoldAllThatWasAcknowledged();
        assertThat(hosts.get(follower).copiedRecords.get()).isBetween(100L, 200L);

        // What it copied is its own now: it survives a restart, and the follower can lead with it.
        stop(follower);
        start(follower);
        handOverTo(follower);
        append(1, 10);
        assertReplicasHoldAllThatWasAcknowledged();
    }

    @Test
    void aCopyThatALeaderChangeCancelsIsFinishedFromTheNewLeader() {
        int follower = leader() % 3 + 1;
        stop(follower);
        append(300, 50_000);
        int source = leader();
        CountDownLatch copying = new CountDownLatch(1);
        CountDownLatch leaderChanged = new CountDownLatch(1);

        start(follower, () -> {
            copying.countDown();
            until(() -> leaderChanged.getCount() == 0);
        });
        until(() -> copying.getCount() == 0);
        handOverTo(6 - follower - source);
        until(() -> replicas.get(follower).term() == replicas.get(leader()).term());
        leaderChanged.countDown();

        append(1, 10);
        assertReplicasHoldAllThatWasAcknowledged();
        assertThat(hosts.get(follower).copiedRecords.get())
                .as("nothing was copied twice")
                .isLessThanOrEqualTo(301);
    }

    @Test
    void aNewReplicaIsFilledAndThenSwappedIn() {
        append(150, 50_000);
        ReplicaId newcomer = new ReplicaId(3, 1, 14);
        Lineup wanted = Lineup.ofVoters(List.of(VOTERS.get(0), VOTERS.get(1), newcomer));
        hosts.get(3).raft.remove(Set.of(13));
        replicas.put(3, hosts.get(3).open(new GroupSpec(name, newcomer, Lineup.ofVoters(VOTERS), GroupSpec.Pace.CALM)));
        assertThat(passes(replicas.get(3)))
                .as("a member before it is swapped in")
                .isFalse();

        replicas.values().forEach(replica -> replica.aimFor(wanted));
        until(() -> replicas.get(leader())
                .approach(Aim.at(wanted), () -> completedFuture(true))
                .join());
        until(() -> replicas.get(leader()).laggards().isEmpty() && passes(replicas.get(3)));

        // A leader with stale metadata does not change it back, and the newcomer's vote now makes the majority.
        assertThat(replicas.get(leader()).approach(Aim.at(Lineup.ofVoters(VOTERS)), () -> completedFuture(false)))
                .succeedsWithin(Duration.ofSeconds(30))
                .isEqualTo(false);
        stop(1);
        append(1, 10);
        assertReplicasHoldAllThatWasAcknowledged();
    }

    @Test
    void aLeaderThatLosesItsMajorityGivesUpItsProposalsWithoutWaitingToStepDown() {
        int alone = leader();
        stop(alone % 3 + 1);
        int last = (alone + 1) % 3 + 1;
        hosts.get(last).raft.remove(Set.of(VOTERS.get(last - 1).number()));
        CompletableFuture<Long> stuck = replicas.get(alone).propose(ByteBuffer.allocate(1));

        stop(last);

        assertThatThrownBy(stuck::join).hasMessageContaining("cannot reach a majority");
        assertThatThrownBy(replicas.get(alone).propose(ByteBuffer.allocate(1))::join)
                .hasMessageContaining("cannot reach a majority");
    }

    @Test
    void aHostThatIsStoppingGivesAwayItsLeadAndIsNotGivenItBack() {
        append(1, 10);
        assertReplicasHoldAllThatWasAcknowledged();
        int leaving = leader();

        hosts.get(leaving).raft.handOverAll();
        int next = leader();
        replicas.get(next).handOverTo(VOTERS.get(leaving - 1));

        assertThat(next).isNotEqualTo(leaving);
        assertThat(replicas.get(next).isLeader()).isTrue();
    }

    @Test
    void aFollowerWithABadLinkDoesNotUnseatTheLeader() {
        int leader = leader();
        int follower = leader % 3 + 1;
        int bridge = 6 - leader - follower;
        long term = replicas.get(leader).term();

        // A wrong address would heal itself. With no protocol in common, the follower and the leader stay apart.
        restartSpeaking(bridge, 1, 2);
        until(() -> hosts.get(leader).network.isUp(bridge) && passes(replicas.get(bridge)));
        restartSpeaking(follower, 2, 2);
        until(() -> hosts.get(follower).network.isUp(bridge));

        // It asks for votes several times a second, and has as long a log as anyone.
        await().during(Duration.ofSeconds(3))
                .atMost(Duration.ofSeconds(30))
                .until(() -> replicas.get(leader).term() == term);
        assertThat(replicas.get(follower).leader()).isNull();
        append(1, 10);
    }

    @Test
    @Tag("long")
    void aLeaderWhoseHeartbeatsToOneFollowerHaveEndedGivesWay() throws ReflectiveOperationException {
        append(1, 10);
        assertReplicasHoldAllThatWasAcknowledged();
        RaftGroup<Long> leader = replicas.get(leader());
        long term = leader.term();
        Object replicator = ((NodeSettings) leader.node().getOptions())
                .replicators
                .getReplicator(leader.peers().get(0).peerId())
                .getData();
        Field timer = replicator.getClass().getDeclaredField("heartbeatTimer");
        timer.setAccessible(true);

        await().until(() -> timer.get(replicator) instanceof Future<?> next && next.cancel(false));

        await().atMost(Duration.ofSeconds(60)).until(() -> {
            leader.steer();
            return leader.term() > term;
        });
        append(1, 10);
        assertReplicasHoldAllThatWasAcknowledged();
    }

    @Test
    void aFollowersBarrierCoversWhatTheLeaderAcknowledged() {
        RaftGroup<Long> follower = replicas.get(leader() % 3 + 1);
        assertReplicasHoldAllThatWasAcknowledged();
        for (int i = 0; i < 5; i++) {
            append(1, 10);
            until(() -> passes(follower));
            assertThat(TestHost.lines(follower)).isEqualTo(acknowledged);
        }
    }

    @Test
    void aLeaderWithoutAMajorityConfirmsNothing() {
        int alone = leader();
        List.of(1, 2, 3).stream().filter(id -> id != alone).forEach(this::stop);

        until(() -> !replicas.get(alone).isLeader());
        assertThatThrownBy(() -> replicas.get(alone).readBarrier().join()).hasCauseInstanceOf(NoLeaderException.class);
    }

    @Test
    void aVoteAddressedToAnotherIncarnationIsNotCast() {
        until(() -> hosts.get(1).network.isUp(2));
        long term = replicas.get(2).term();
        RequestVoteRequest request = RequestVoteRequest.newBuilder()
                .setGroupId(name)
                .setServerId(VOTERS.get(0).peerId().toString())
                .setPeerId(new ReplicaId(2, 2, 12).peerId().toString())
                .setTerm(term + 100)
                .setLastLogTerm(term + 99)
                .setLastLogIndex(1_000)
                .setPreVote(false)
                .build();

        ByteBuffer reply = hosts.get(1)
                .network
                .ask(2, Service.RAFT_CONTROL, RaftMessages.encode(request), 10_000)
                .join();

        Message response = RaftMessages.decode(Unpooled.wrappedBuffer(reply));
        assertThat(response).isInstanceOf(ErrorResponse.class);
        assertThat(replicas.get(2).term()).isLessThan(term + 100);
    }

    @Test
    void aRemovedReplicaNeverComesBack() {
        append(1, 10);
        hosts.get(3).raft.remove(Set.of(13));
        stop(3);

        assertThatThrownBy(() -> start(3)).hasMessageContaining("removed for good");
        assertThat(hosts.get(3).raft.storedReplicas()).isEmpty();
    }

    private void start(int id) {
        start(id, () -> {});
    }

    private void start(int id, Runnable whileCopying) {
        open(new TestHost(data.resolve("broker-" + id), id, addresses.get(id - 1), addresses), whileCopying);
    }

    private void restartSpeaking(int id, int oldestProtocol, int newestProtocol) {
        stop(id);
        PeerPort port =
                new PeerPort(addresses.get(id - 1), null, new Versions("test", oldestProtocol, newestProtocol), null);
        open(new TestHost(data.resolve("broker-" + id), id, port, addresses, PeerNetwork.resolverOptions()), () -> {});
    }

    private void open(TestHost host, Runnable whileCopying) {
        int id = host.id;
        hosts.put(id, host);
        host.whileCopying = whileCopying;
        GroupSpec spec = new GroupSpec(name, VOTERS.get(id - 1), Lineup.ofVoters(VOTERS), GroupSpec.Pace.CALM);
        replicas.put(id, hosts.get(id).open(spec));
    }

    private void stop(int id) {
        TestHost host = hosts.remove(id);
        replicas.remove(id);
        host.close();
        assertThat(host.failures).isEmpty();
    }

    /** A leader that a majority has just confirmed. */
    private int leader() {
        return await().pollInterval(Duration.ofMillis(5))
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(30))
                .until(
                        () -> replicas.keySet().stream()
                                .filter(id -> replicas.get(id).isLeader() && passes(replicas.get(id)))
                                .findFirst()
                                .orElse(null),
                        Objects::nonNull);
    }

    private void handOverTo(int id) {
        until(() -> {
            replicas.get(leader()).handOverTo(VOTERS.get(id - 1));
            return leader() == id;
        });
    }

    private void append(int count, int bytes) {
        for (int i = 0; i < count; i++) {
            String line = acknowledged.size() + "x".repeat(bytes);
            // An election can interrupt a proposal; the next leader's log then says whether it got in.
            for (RaftGroup<Long> leader = replicas.get(leader());
                    leader.log().nextOffset() == acknowledged.size();
                    leader = replicas.get(leader())) {
                Long total = leader.propose(ByteBuffer.wrap(line.getBytes(UTF_8)))
                        .exceptionally(interrupted -> null)
                        .join();
                assertThat(total).isIn(null, acknowledged.size() + 1L);
            }
            acknowledged.add(line);
        }
    }

    private void assertReplicasHoldAllThatWasAcknowledged() {
        for (RaftGroup<Long> replica : replicas.values()) {
            until(() -> passes(replica));
            assertThat(TestHost.lines(replica)).isEqualTo(acknowledged);
        }
    }

    private static boolean passes(RaftGroup<?> replica) {
        return replica.readBarrier()
                .handle((passed, failure) -> failure == null)
                .join();
    }

    private static void until(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(30))
                .until(condition);
    }
}
