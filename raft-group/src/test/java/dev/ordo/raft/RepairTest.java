package dev.ordo.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.storage.file.Disk;
import dev.ordo.storage.log.DamagedRangeException;
import dev.ordo.storage.log.OffsetRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damage on three hosts, over real sockets and disks. */
class RepairTest extends ThreeHosts {
    @Test
    void aReadOnTheLeaderStartsARepairThatCopiesOnlyTheDamageWhileAppendsGoOn() throws IOException {
        startWith(40);
        int leader = leader();
        rot(leader, 7, 8, 39);

        assertThatThrownBy(() -> replicas.get(leader).log().read(7, 1)).hasMessageContaining("offsets 7 to 8");
        assertThatThrownBy(() -> replicas.get(leader).log().read(39, 1)).hasMessageContaining("offset 39");
        append(5);
        until(() -> hosts.get(leader).repaired.size() == 2);

        assertAllHoldWhatWasAcknowledged();
        assertThat(hosts.get(leader).copiedRecords).hasValue(3);
        assertThat(hosts.get(leader).found).containsExactly(DamagedPart.RECORDS, DamagedPart.RECORDS);
        stop(leader);
        start(leader);
        assertAllHoldWhatWasAcknowledged();
    }

    @Test
    void theScrubFindsWhatNobodyReads() throws IOException {
        scrubInterval = Duration.ofMillis(100);
        startWith(40);
        int follower = leader() % 3 + 1;
        freeJournal(follower);
        Disk.deleteTree(folder(follower).resolve("segments/0000000001"));
        flip(folder(follower).resolve("segments/0000000002/index"), 20);
        flip(folder(follower).resolve("checkpoint"), 20);

        until(() -> hosts.get(follower).repaired.containsAll(List.of(DamagedPart.values())));
        stop(follower);
        start(follower);
        assertAllHoldWhatWasAcknowledged();
        assertThat(hosts.get(follower).found).isEmpty();
    }

    @Test
    void replicasThatAreAllDamagedPieceTogetherWhatAnyOfThemHas() throws IOException {
        startWith(12);
        rot(1, 3, 4, 5, 6, 7);
        rot(2, 3, 4, 5);
        rot(3, 5, 6, 7);

        assertThatThrownBy(() -> replicas.get(1).log().read(3, 1)).isInstanceOf(DamagedRangeException.class);
        for (RaftGroup<Long> replica : replicas.values()) {
            until(() -> replica.lostRanges().equals(List.of(new OffsetRange(5, 6))));
            assertThat(replica.log().read(0, 1 << 20)).hasSize(5);
            assertThat(replica.log().read(6, 1 << 20)).hasSize(6);
        }
    }

    @Test
    void aRangeIsNotGivenUpWhileAReplicaThatMayHaveItIsDown() throws IOException {
        startWith(12);
        stop(3);
        rot(1, 4);
        rot(2, 4);
        assertThatThrownBy(() -> replicas.get(1).log().read(4, 1)).isInstanceOf(DamagedRangeException.class);
        until(() -> !hosts.get(2).found.isEmpty());
        append(1);
        assertThat(replicas.get(1).lostRanges()).isEmpty();

        start(3);
        until(() -> !hosts.get(1).repaired.isEmpty() && !hosts.get(2).repaired.isEmpty());
        assertAllHoldWhatWasAcknowledged();
    }

    @Test
    void aFollowerCatchesUpThoughItsSourceIsDamagedAndOneRecordIsLostEverywhere() throws IOException {
        startWith(1);
        stop(3);
        append(30);
        until(() -> replicas.get(1).log().nextOffset() == 31
                && replicas.get(2).log().nextOffset() == 31);
        int source = leader();
        rot(source, 5, 20);
        rot(3 - source, 20);
        freeJournal(1);
        freeJournal(2);

        start(3);
        until(() -> replicas.get(3).lostRanges().equals(List.of(new OffsetRange(20, 21))));
        assertThat(replicas.get(3).log().read(0, 1 << 20)).hasSize(20);
        stop(leader() == 1 ? 2 : 1);
        append(1);
    }

    @ParameterizedTest(name = "{0}")
    @ValueSource(strings = {"checkpoint damaged", "checkpoint deleted", "folder deleted"})
    void aLostCheckpointComesFromAPeer(String harm) throws IOException {
        startWith(30);
        freeJournal(3);
        long term = replicas.get(3).term();
        stop(3);
        append(3);
        switch (harm) {
            case "checkpoint damaged" -> flip(folder(3).resolve("checkpoint"), 20);
            case "checkpoint deleted" -> Files.delete(folder(3).resolve("checkpoint"));
            default -> Disk.deleteTree(folder(3));
        }

        start(3);
        assertThat(replicas.get(3).term()).isGreaterThanOrEqualTo(term);
        assertThat(hosts.get(3).repaired).containsExactly(DamagedPart.CHECKPOINT);
        assertThat(hosts.get(3).copiedRecords.get()).isBetween(0L, harm.startsWith("folder") ? 33L : 3L);
        stop(leader() == 1 ? 2 : 1);
        append(1);
        assertAllHoldWhatWasAcknowledged();
    }

    @Test
    void withNoPeerAReplicaWithoutItsCheckpointStaysClosedAndUntouched() throws IOException {
        startWith(30);
        freeJournal(3);
        stopCluster();
        Files.delete(folder(3).resolve("checkpoint"));
        Map<Path, Long> before = sizes(folder(3));

        startHost(3);
        assertThat(hosts.get(3).raft.prepare(spec(3))).isFalse();
        assertThatThrownBy(() -> hosts.get(3).open(spec(3))).hasMessageEndingWith("checkpoint is missing");
        stop(3);
        assertThat(sizes(folder(3))).isEqualTo(before);

        startHost(3);
        assertThat(hosts.get(3).raft.prepare(spec(3))).isFalse();
        hosts.get(3).raft.remove(Set.of(13));
        assertThat(hosts.get(3).raft.replicasAwaitingRepair()).isZero();
        assertThat(folder(3)).doesNotExist();
    }

    private static Map<Path, Long> sizes(Path folder) throws IOException {
        Map<Path, Long> sizes = new TreeMap<>();
        try (Stream<Path> tree = Files.walk(folder)) {
            tree.forEach(path -> sizes.put(path, path.toFile().length()));
        }
        return sizes;
    }
}
