package dev.ordo.raft.peer;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.raft.TestHost;
import dev.ordo.storage.DataDirectory;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class FormationTest extends Hosts {
    @Test
    void aClusterFormsOnlyOnceEveryFounderHasAnswered() {
        TestHost first = start("a", 1, 0);
        TestHost second = start("b", 2, 1);
        await().until(() ->
                first.formation.awaited().equals(List.of("The cluster waits for its founder at " + peers.get(2))));
        assertThat(first.formation.admitted()).isNotDone();

        TestHost third = start("c", 3, 2);

        ClusterIdentity cluster = first.formation.admitted().join().cluster();
        assertThat(cluster.founders()).containsOnlyKeys(1, 2, 3);
        assertThat(second.formation.admitted().join().cluster()).isEqualTo(cluster);
        assertThat(third.formation.admitted().join().cluster()).isEqualTo(cluster);
        awaitConnected(first, second, third);
    }

    @Test
    void aWipedBrokerCannotPassForItsOldSelf() {
        List<TestHost> founders = form();
        stop(founders.get(2));

        TestHost wiped = start("empty", 3, 2);

        await().until(() -> !founders.get(0).network.applicants().isEmpty());
        assertThat(wiped.formation.admitted()).isNotDone();
        assertThat(founders.get(0).network.isUp(3)).isFalse();

        takeIn(founders.get(0), wiped, 9);

        assertThat(wiped.formation.admitted().join().incarnation()).isEqualTo(9);
        await().until(() -> founders.get(1).network.isUp(3, 9));
        stop(wiped);
        assertThat(start("c", 3, 2).formation.refused().join()).hasMessageContaining("replaced this data directory");
    }

    @Test
    void anEmptyBrokerWithTheIdOfARunningOneIsRefused() {
        List<TestHost> founders = form();
        stop(founders.get(2));

        TestHost mistyped = start("empty", 2, 2);

        assertThat(mistyped.formation.refused().join()).hasMessageContaining("Broker 2 is already running");
        assertThat(founders.get(0).network.applicants()).isEmpty();
        assertThat(founders.get(0).network.isUp(2, 1)).isTrue();
    }

    @Test
    void aDirectoryThatWentBackIsRecognisedEvenByPeersThatRestartedSince() throws IOException {
        List<TestHost> founders = form();
        stop(founders.get(2));
        Path identity = data.resolve("c/identity");
        byte[] backup = Files.readAllBytes(identity);
        TestHost later = start("c", 3, 2);
        await().until(() -> later.network.isUp(1));
        stopAll();

        Files.write(identity, backup);
        // Starts that failed before any peer heard of them.
        DataDirectory.open(data.resolve("c")).close();
        DataDirectory.open(data.resolve("c")).close();
        start("a", 1, 0);
        TestHost restored = start("c", 3, 2);

        assertThat(restored.formation.refused().join()).isInstanceOf(RefillNeededException.class);
        assertThat(restored.formation.admitted()).isNotDone();
    }

    @Test
    void aBrokerOfAnotherClusterIsRefused() {
        List<TestHost> founders = form();
        stop(founders.get(2));

        try (TestHost alone = new TestHost(
                data.resolve("stranger"), 3, TestHost.freeAddresses(1).get(0), List.of())) {
            alone.formation.admitted().join();
        }
        start("stranger", 3, 2, List.of());

        awaitRefusal(founders.get(0), "another cluster");
        assertThat(founders.get(0).network.isUp(3)).isFalse();
    }

    @Test
    void twoFoundersWithOneIdFormNothing() {
        TestHost first = start("a", 1, 0);
        start("b", 2, 1);
        start("c", 2, 2);

        assertThat(first.formation.refused().join()).hasMessageContaining("answer as broker 2");
    }

    @Test
    void aDirectoryKeepsItsBrokerId() {
        form().forEach(this::stop);

        assertThatThrownBy(() -> start("a", 2, 0)).hasMessageContaining("belongs to broker 1, not 2");
    }

    @Test
    void aStrangerOnThePeerPortIsToldNothing() throws IOException {
        start("a", 1, 0);
        try (Socket socket = new Socket(peers.get(0).host(), peers.get(0).port())) {
            socket.getOutputStream().write("POST / HTTP/1.1\r\nHost: x\r\n\r\n".getBytes(US_ASCII));
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
    }
}
