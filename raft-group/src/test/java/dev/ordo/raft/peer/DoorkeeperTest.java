package dev.ordo.raft.peer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.raft.peer.PeerNetwork.Applicant;
import dev.ordo.storage.DataDirectory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What broker 1, of the founders 1 and 2, makes of greetings. */
class DoorkeeperTest {
    private static final Versions VERSIONS = Versions.of("test");
    private static final PeerPort PORT = new PeerPort(new Address("one", 7500), null, VERSIONS, null);
    private static final Address HOME = new Address("home", 7500);
    private static final Address ELSEWHERE = new Address("elsewhere", 7500);
    private static final Life SECOND = new Life(UUID.randomUUID(), 1, 1, 21);
    private static final Life EMPTY = new Life(UUID.randomUUID(), 0, 1, 22);

    private final DataDirectory directory;
    private final ClusterIdentity cluster;
    private final Formation formation;
    private final Applicants applicants = new Applicants();
    private final Doorkeeper doorkeeper;

    DoorkeeperTest(@TempDir Path data) {
        directory = DataDirectory.open(data);
        cluster = ClusterIdentity.foundedBy(new TreeMap<>(Map.of(1, directory.directoryId(), 2, SECOND.directoryId())));
        directory.join(cluster.membership(1, 1));
        formation = new Formation(directory, 1, List.of());
        doorkeeper = new Doorkeeper(formation, PORT, new Links(), new Refusals(), applicants);
    }

    @AfterEach
    void close() {
        formation.end();
        directory.close();
    }

    @Test
    void anEmptyBrokerTakesAMembersPlaceAtOnceOnlyAtItsAddress() {
        doorkeeper.answer("127.0.0.2", greeting(2, SECOND, HOME, cluster, Map.of()));
        Applicant applicant = new Applicant(2, EMPTY.directoryId());
        assertThat(doorkeeper
                        .answer("127.0.0.3", greeting(2, EMPTY, ELSEWHERE, null, Map.of()))
                        .verdict())
                .isEqualTo(Verdict.of(Verdict.Standing.ON_PROBATION));
        long before = System.nanoTime();

        doorkeeper.admitsAnswer(ELSEWHERE, greeting(2, EMPTY, ELSEWHERE, null, Map.of()));
        long due = System.nanoTime() + Applicants.PROBATION.toNanos();
        doorkeeper.admitsAnswer(ELSEWHERE, greeting(2, EMPTY, ELSEWHERE, null, Map.of()));
        assertThat(applicants.due(before + Applicants.PROBATION.toNanos() - 1)).isEmpty();
        assertThat(applicants.due(due)).containsExactly(applicant);
        assertThat(addressOf(2)).isEqualTo(HOME);

        doorkeeper.unreachable(ELSEWHERE);
        assertThat(applicants.due(due)).isEmpty();
        doorkeeper.admitsAnswer(HOME, greeting(2, EMPTY, HOME, null, Map.of()));
        assertThat(applicants.due(before)).containsExactly(applicant);
    }

    @Test
    void aBrokerThatOnlyCallsIsDialledBackBeforeItCanApply() {
        doorkeeper.answer("127.0.0.3", greeting(3, EMPTY, ELSEWHERE, null, Map.of()));

        assertThat(applicants.due(System.nanoTime())).isEmpty();
        assertThat(formation.book().contacts()).isEmpty();
    }

    @Test
    void aBrokerThatListensEverywhereIsTakenToBeWhereItCallsFrom() {
        doorkeeper.answer("0:0:0:0:0:0:0:1%lo", greeting(2, SECOND, new Address("[::]", 7501), cluster, Map.of()));

        assertThat(addressOf(2)).isEqualTo(Address.parse("[0:0:0:0:0:0:0:1]:7501"));
    }

    @Test
    void wordOfAThirdBrokerHoldsUnlessItIsOlderOrTheBrokerIsDecommissioned() {
        tell(new Contact(HOME, 5, 2));
        tell(new Contact(ELSEWHERE, 5, 1));
        assertThat(addressOf(3)).isEqualTo(HOME);

        tell(new Contact(ELSEWHERE, 6, 1));
        assertThat(addressOf(3)).isEqualTo(ELSEWHERE);

        formation.decommissioned(3);
        tell(new Contact(HOME, 7, 1));
        assertThat(formation.book().addresses()).containsExactly(HOME);
        assertThat(formation.book().contacts()).containsOnlyKeys(2);
    }

    @Test
    void aBrokerOfAnotherClusterLeavesNoTrace() {
        ClusterIdentity other = ClusterIdentity.foundedBy(new TreeMap<>(Map.of(2, SECOND.directoryId())));

        Greeting answer = doorkeeper.answer(
                "127.0.0.2", greeting(2, SECOND, HOME, other, Map.of(3, new Contact(ELSEWHERE, 5, 1))));

        assertThat(answer.verdict()).isEqualTo(Verdict.of(Verdict.Standing.OTHER_CLUSTER));
        assertThat(formation.book().addresses()).isEmpty();
    }

    @Test
    void theWipedFirstBrokerOfAGrownClusterFoundsNoOtherOnceAMemberHasCalled(@TempDir Path wiped) {
        try (DataDirectory empty = DataDirectory.open(wiped)) {
            Formation fresh = new Formation(empty, 1, List.of());
            fresh.begin();
            new Doorkeeper(fresh, PORT, new Links(), new Refusals(), applicants)
                    .answer(
                            "127.0.0.2",
                            greeting(2, SECOND, HOME, cluster, Map.of(1, new Contact(PORT.listen(), 1, 1))));

            assertThat(fresh.book().addresses()).containsExactly(HOME);
            Hosts.await().during(Duration.ofMillis(400)).until(() -> {
                fresh.reconsider();
                return fresh.awaited().toString().contains("to take it back");
            });
            fresh.end();
        }
    }

    private void tell(Contact third) {
        doorkeeper.answer("127.0.0.2", greeting(2, SECOND, HOME, cluster, Map.of(3, third)));
    }

    private Address addressOf(int id) {
        return formation.book().contacts().get(id).address();
    }

    private static Greeting greeting(
            int id, Life life, Address address, @Nullable ClusterIdentity cluster, Map<Integer, Contact> contacts) {
        return new Greeting(VERSIONS, id, life, List.of(), List.of(), address, contacts, cluster, null);
    }
}
