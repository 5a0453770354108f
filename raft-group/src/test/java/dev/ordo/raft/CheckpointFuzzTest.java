package dev.ordo.raft;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.ordo.storage.StorageException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The same bytes are in a checkpoint file and in a leader's offer. */
class CheckpointFuzzTest {
    static Stream<byte[]> checkpoint() {
        Members members = new Members(List.of("b1:1:1", "b2:1:2"), List.of("b3:1:3"), List.of(), List.of());
        Checkpoint checkpoint = new Checkpoint(
                members.toSnapshotMeta()
                        .setLastIncludedIndex(9)
                        .setLastIncludedTerm(2)
                        .build(),
                5,
                new byte[3]);
        byte[] valid = new Checkpoint.Stored(checkpoint, new byte[12]).encode();
        byte[] hugeLength =
                ByteBuffer.wrap(valid.clone()).putInt(25, Integer.MAX_VALUE).array();
        return Stream.of(valid, hugeLength);
    }

    @MethodSource
    @FuzzTest
    void checkpoint(byte[] input) {
        Checkpoint.Stored stored;
        try {
            stored = Checkpoint.Stored.decode(input);
        } catch (StorageException refused) {
            return;
        }
        assertThat(Checkpoint.Stored.decode(stored.encode()).encode()).isEqualTo(stored.encode());
    }
}
