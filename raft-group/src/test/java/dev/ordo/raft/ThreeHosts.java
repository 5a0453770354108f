package dev.ordo.raft;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ordo.raft.peer.Address;
import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A group on three hosts, over real sockets and disks, whose lines are 20 kB each. */
@Timeout(120)
abstract class ThreeHosts {
    static final List<ReplicaId> VOTERS =
            List.of(new ReplicaId(1, 1, 11), new ReplicaId(2, 1, 12), new ReplicaId(3, 1, 13));

    @TempDir
    Path data;

    final String name = "test-" + UUID.randomUUID();
    final List<Address> addresses = TestHost.freeAddresses(3);
    final Map<Integer, TestHost> hosts = new TreeMap<>();
    final Map<Integer, RaftGroup<Long>> replicas = new TreeMap<>();
    final List<String> acknowledged = new ArrayList<>();
    Duration scrubInterval = Duration.ofDays(1);

    @AfterEach
    void stopCluster() {
        List.copyOf(hosts.keySet()).forEach(this::stop);
    }

    void startWith(int lines) {
        List.of(1, 2, 3).forEach(this::start);
        append(lines);
        assertAllHoldWhatWasAcknowledged();
    }

    void startHost(int id) {
        hosts.put(id, new TestHost(data.resolve("broker-" + id), id, addresses.get(id - 1), addresses));
        hosts.get(id).raft.scrubEvery(scrubInterval);
    }

    void start(int id) {
        startHost(id);
        until(() -> hosts.get(id).raft.prepare(spec(id)));
        replicas.put(id, hosts.get(id).open(spec(id)));
    }

    GroupSpec spec(int id) {
        return new GroupSpec(name, VOTERS.get(id - 1), Lineup.ofVoters(VOTERS), GroupSpec.Pace.BRISK);
    }

    void stop(int id) {
        TestHost host = hosts.remove(id);
        replicas.remove(id);
        host.close();
        assertThat(host.failures).isEmpty();
    }

    int leader() {
        until(() -> replicas.values().stream().anyMatch(ThreeHosts::leads));
        return replicas.keySet().stream()
                .filter(id -> leads(replicas.get(id)))
                .findFirst()
                .orElseGet(this::leader);
    }

    static boolean leads(RaftGroup<?> replica) {
        return replica.isLeader()
                && replica.readBarrier()
                        .handle((passed, failure) -> failure == null)
                        .join();
    }

    void append(int count) {
        for (int i = 0; i < count; i++) {
            String line = "line " + acknowledged.size() + ":" + "x".repeat(20_000);
            for (RaftGroup<Long> leader = replicas.get(leader());
                    leader.log().nextOffset() == acknowledged.size();
                    leader = replicas.get(leader())) {
                leader.propose(ByteBuffer.wrap(line.getBytes(UTF_8)))
                        .exceptionally(interrupted -> null)
                        .join();
            }
            acknowledged.add(line);
        }
    }

    /** A checkpoint frees the entries up to the one before it, and does nothing while another is under way. */
    void freeJournal(int id) {
        RaftGroup<Long> replica = replicas.get(id);
        long last = replica.entries().lastIndex();
        until(() -> {
            replica.checkpoint().join();
            return replica.entries().firstIndex() > last;
        });
    }

    void assertAllHoldWhatWasAcknowledged() {
        for (RaftGroup<Long> replica : replicas.values()) {
            until(() -> replica.log().nextOffset() == acknowledged.size());
            assertThat(TestHost.lines(replica))
                    .isEqualTo(acknowledged.subList((int) replica.log().startOffset(), acknowledged.size()));
        }
    }

    Path folder(int id) {
        return data.resolve("broker-" + id).resolve("replicas").resolve(spec(id).directory());
    }

    void rot(int id, int... lines) throws IOException {
        for (String segment : Disk.list(folder(id).resolve("segments"))) {
            Path file = folder(id).resolve("segments").resolve(segment).resolve("19700101F.cq4");
            String content = ISO_8859_1.decode(Disk.read(file, 0, 300 << 10)).toString();
            for (int line : lines) {
                if (content.contains("line " + line + ":")) {
                    flip(file, content.indexOf("line " + line + ":") + 100);
                }
            }
        }
    }

    static void flip(Path path, int position) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(position);
            int old = file.read();
            file.seek(position);
            file.write(old ^ 1);
        }
    }

    static void until(Callable<Boolean> condition) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(30))
                .until(condition);
    }
}
