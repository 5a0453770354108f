package dev.ordo.raft.peer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.raft.TestHost;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Brokers' peer layers on real sockets and disks. They have no metadata: a test says what that would decide. */
@Timeout(90)
abstract class Hosts {
    @TempDir
    Path data;

    /** The founders have the first three. */
    final List<Address> addresses = TestHost.freeAddresses(8);

    final List<Address> peers = addresses.subList(0, 3);
    private final List<TestHost> running = new ArrayList<>();

    @AfterEach
    void stopAll() {
        List.copyOf(running).forEach(this::stop);
    }

    static ConditionFactory await() {
        return Awaitility.await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(30));
    }

    /** Brokers 1 to 3 on the directories a to c. */
    List<TestHost> form() {
        List<TestHost> founders = List.of(start("a", 1, 0), start("b", 2, 1), start("c", 3, 2));
        awaitConnected(founders.toArray(TestHost[]::new));
        return founders;
    }

    TestHost start(String directory, int id, int address) {
        return start(directory, id, address, peers);
    }

    TestHost start(String directory, int id, int address, List<Address> given) {
        return start(directory, id, new PeerPort(addresses.get(address), null, "test", null), given);
    }

    TestHost start(String directory, int id, PeerPort port, List<Address> given) {
        return keep(new TestHost(data.resolve(directory), id, port, given, PeerNetwork.resolverOptions()));
    }

    TestHost keep(TestHost host) {
        running.add(host);
        return host;
    }

    /** Returns once the others have noticed. */
    void stop(TestHost host) {
        running.remove(host);
        host.close();
        if (running.stream().noneMatch(other -> other.id == host.id)) {
            await().until(() -> running.stream().noneMatch(other -> other.network.isUp(host.id)));
        }
    }

    /** Does what the metadata's leader would, once the broker has applied to it. */
    static void takeIn(TestHost leader, TestHost broker, int incarnation) {
        UUID directoryId = broker.directory.directoryId();
        await().until(() -> leader.network.applicants().contains(new PeerNetwork.Applicant(broker.id, directoryId)));
        leader.network.learn(broker.id, incarnation, directoryId);
    }

    /** Until each has been admitted, and has had an answer to a call from every other. */
    static void awaitConnected(TestHost... hosts) {
        for (TestHost from : hosts) {
            await().until(() -> from.formation.admitted().isDone());
            for (TestHost to : hosts) {
                if (from != to) {
                    await().ignoreExceptions().untilAsserted(() -> {
                        assertThat(from.network.isUp(to.id)).isTrue();
                        assertThat(from.network
                                        .ask(to.id, Service.FORWARD, out -> out.writeInt(7), 5_000)
                                        .join()
                                        .getInt())
                                .isEqualTo(7);
                    });
                }
            }
        }
    }

    static void awaitRefusal(TestHost host, String... words) {
        await().untilAsserted(() -> assertThat(host.network.refusals())
                .anySatisfy(refusal -> assertThat(refusal).contains(words)));
    }
}
