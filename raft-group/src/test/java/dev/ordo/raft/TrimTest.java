package dev.ordo.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.storage.file.Disk;
import dev.ordo.storage.log.DamagedRangeException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Trims that meet copies and repairs. */
class TrimTest extends ThreeHosts {
    @ParameterizedTest(name = "trimmed before {0} in the midst of the copy")
    @ValueSource(ints = {100, 135})
    void aFollowerBehindTheStartCopiesWhatIsLeftThoughItsSourceGoesOnTrimming(int before) {
        startWith(5);
        stop(3);
        append(125);
        trim(20);
        freeJournal(1);
        freeJournal(2);
        append(10);

        startHost(3);
        List<RaftGroup<Long>> sources = List.copyOf(replicas.values());
        hosts.get(3).whileCopying = () -> until(() -> sources.stream()
                .anyMatch(source -> source.isLeader()
                        && source.propose(TestHost.trim(before))
                                .handle((trimmed, failure) -> failure == null)
                                .join()));
        replicas.put(3, hosts.get(3).open(spec(3)));

        assertAllStartAt(before);
        assertThat(hosts.get(3).copiedRecords.get()).isBetween(1L, 90L);
        stop(3);
        start(3);
        assertAllStartAt(before);
    }

    @Test
    void aLostCheckpointIsRepairedWithoutTakingTheTrimForDamageAndIdleReplicasFreeEverything() throws IOException {
        startWith(40);
        trim(30);
        until(() -> replicas.get(3).log().startOffset() == 30
                && !replicas.get(3).log().awaitsReclaim());
        freeJournal(3);
        stop(3);
        Files.delete(folder(3).resolve("checkpoint"));

        start(3);
        assertAllStartAt(30);
        assertThat(hosts.get(3).found).containsExactly(DamagedPart.CHECKPOINT);

        trim(40);
        for (int id : hosts.keySet()) {
            until(() -> Disk.list(folder(id).resolve("segments")).isEmpty());
        }
        append(1);
        assertAllStartAt(40);
    }

    @Test
    void aRangeThatIsLostEverywhereIsForgottenOnceItIsTrimmed() throws IOException {
        startWith(10);
        for (int id : hosts.keySet()) {
            rot(id, 4);
        }
        RaftGroup<Long> first = replicas.get(1);
        assertThatThrownBy(() -> first.log().read(4, 1)).isInstanceOf(DamagedRangeException.class);
        until(() -> !first.lostRanges().isEmpty());

        trim(5);
        assertAllStartAt(5);
        assertThat(first.lostRanges()).isEmpty();
    }

    private void trim(long before) {
        until(() -> replicas.get(leader())
                .propose(TestHost.trim(before))
                .handle((count, failure) -> failure == null)
                .join());
    }

    private void assertAllStartAt(long offset) {
        for (RaftGroup<Long> replica : replicas.values()) {
            until(() -> replica.log().startOffset() == offset);
            assertThat(replica.log().damage()).isEqualTo(List.of());
        }
        assertAllHoldWhatWasAcknowledged();
    }
}
