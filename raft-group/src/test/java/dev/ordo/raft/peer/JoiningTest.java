package dev.ordo.raft.peer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.raft.TestHost;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class JoiningTest extends Hosts {
    @Test
    void aBrokerJoinsWhileAFounderIsDownAndIsKnownToItWithoutTheMetadata() {
        List<TestHost> founders = form();
        stop(founders.get(2));

        TestHost joiner = start("d", 4, 3);
        await().untilAsserted(() -> assertThat(joiner.formation.awaited())
                .singleElement()
                .asString()
                .contains("waits to be taken in", addresses.get(3).toString()));
        takeIn(founders.get(0), joiner, 9);

        assertThat(joiner.formation.admitted().join().incarnation()).isEqualTo(9);
        awaitConnected(founders.get(0), founders.get(1), start("c", 3, 2), joiner);
    }

    @Test
    @Tag("long")
    void aBrokerThatStopsBeforeItHearsOfItsEntryGetsThatIncarnationAfterwards() {
        TestHost first = start("a", 1, 0, List.of());
        TestHost joiner = start("b", 2, 1, peers.subList(0, 1));
        PeerNetwork.Applicant applicant =
                await().until(first.network::applicants, all -> !all.isEmpty()).get(0);
        stop(joiner);
        first.network.learn(2, 9, applicant.directoryId());

        TestHost again = start("b", 2, 1, peers.subList(0, 1));

        assertThat(again.formation.admitted().join().incarnation()).isEqualTo(9);
    }

    @Test
    void oneBrokerGrowsToThreeThatRestartWithTheirFirstSettings() {
        TestHost first = start("a", 1, 0, List.of());
        TestHost second = start("b", 2, 1, peers.subList(0, 1));
        takeIn(first, second, 5);
        awaitConnected(first, second);
        assertThat(first.formation.canBeRefilled()).isFalse();
        // It lists itself, as a founder would.
        TestHost third = start("c", 3, 2, peers);
        takeIn(first, third, 6);
        awaitConnected(first, second, third);
        stopAll();

        TestHost alone = start("a", 1, 0, List.of());
        assertThat(alone.formation.canBeRefilled()).isTrue();
        assertThat(alone.network.addressOf(3)).contains(addresses.get(2));
        awaitConnected(alone, start("b", 2, 1, peers.subList(0, 1)), start("c", 3, 2, peers));
    }

    @Test
    @Tag("long")
    void aBrokerThatStartsBeforeTheFoundersWaitsForThem() {
        TestHost joiner = start("d", 4, 3);

        takeIn(form().get(0), joiner, 9);

        assertThat(joiner.formation.admitted().join().cluster().founders()).containsOnlyKeys(1, 2, 3);
    }

    @Test
    void aDecommissionedBrokerIsStoppedAndNeitherItsDirectoryNorItsIdReturns() {
        List<TestHost> founders = form();
        founders.get(0).network.retire(3);

        assertThat(founders.get(2).formation.refused().join()).hasMessageContaining("Broker 3 was decommissioned");
        stopAll();
        assertThatThrownBy(() -> start("c", 3, 2)).hasMessageContaining("Broker 3 was decommissioned");
        TestHost first = start("a", 1, 0);
        assertThat(start("empty", 3, 2).formation.refused().join()).hasMessageContaining("a new --id");
        assertThat(first.network.addressOf(3)).isEmpty();
        assertThat(first.network.applicants()).isEmpty();
        assertThat(first.network.refusals()).isEmpty();
    }

    @Test
    @Tag("long")
    void aWipedBrokerWhoseFoundersAreAllGoneIsFoundByTheMembers() {
        TestHost founder = start("a", 1, 0, peers.subList(0, 1));
        TestHost second = start("b", 2, 1, peers.subList(0, 1));
        takeIn(founder, second, 5);
        awaitConnected(founder, second);
        TestHost third = start("c", 3, 2, peers.subList(0, 1));
        takeIn(founder, third, 6);
        awaitConnected(founder, second, third);
        stop(founder);
        stop(third);

        TestHost wiped = start("empty", 3, 2, peers.subList(0, 1));

        await().untilAsserted(
                        () -> assertThat(wiped.formation.awaited().toString()).contains("waits to be taken in"));
    }

    @Test
    @Tag("long")
    void aDirectoryWithAClusterOfItsOwnCannotJoinAnother() {
        TestHost own = start("b", 2, 1, List.of());
        TestHost other = start("a", 1, 0, List.of());
        own.formation.admitted().join();
        other.formation.admitted().join();
        stop(own);

        TestHost joiner = start("b", 2, 1, peers.subList(0, 1));

        assertThat(joiner.formation.refused().join())
                .hasMessageContainingAll("another cluster", "Only an empty directory can join");
        assertThat(joiner.formation.admitted()).isNotDone();
    }

    @Test
    void brokersWithNoProtocolVersionInCommonAreRefusedWithBothReleases() {
        List<TestHost> founders = form();
        stop(founders.get(2));

        TestHost next = start("c", 3, new PeerPort(peers.get(2), null, new Versions("2.0", 1, 2), null), peers);
        awaitConnected(founders.get(0), next);
        stop(next);

        Versions tooNew = new Versions("3.0", 2, 3);
        String[] both = {"Ordo 3.0 (peer protocol 2 to 3)", "Ordo test (peer protocol 1)"};
        TestHost member = start("c", 3, new PeerPort(peers.get(2), null, tooNew, null), peers);
        awaitRefusal(founders.get(0), both);
        awaitRefusal(member, both);
        assertThat(founders.get(0).network.isUp(3)).isFalse();
        TestHost joiner = start("d", 4, new PeerPort(addresses.get(3), null, tooNew, null), peers);
        assertThat(joiner.formation.refused().join()).hasMessageContainingAll(both);
    }
}
