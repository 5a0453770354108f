package dev.ordo.broker.shard;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.ordo.storage.StorageException;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Both come from the journal or a checkpoint, and before that from a leader. */
class ShardFuzzTest {
    static Stream<byte[]> shardEntry() {
        List<Command> commands = List.of(new Command.Register(), Batches.append(1, 0, "a", "b"), new Command.Seal());
        byte[] valid = ByteBufUtil.getBytes(Unpooled.wrappedBuffer(ShardEntry.encode(5, commands)));
        byte[] hugeCount =
                ByteBuffer.wrap(valid.clone()).putInt(9, Integer.MAX_VALUE).array();
        return Stream.of(valid, hugeCount);
    }

    @MethodSource
    @FuzzTest
    void shardEntry(byte[] input) {
        ShardEntry entry;
        try {
            entry = ShardEntry.decode(ByteBuffer.wrap(input));
        } catch (StorageException refused) {
            return;
        }
        assertThat(ShardEntry.decode(ShardEntry.encode(entry.timestamp(), entry.commands()))
                        .commands())
                .isEqualTo(entry.commands());
    }

    static Stream<byte[]> shardState() {
        ShardState state = withoutLog();
        state.apply(ShardEntry.encode(5, List.of(new Command.Register(), new Command.Register())));
        return Stream.of(state.save());
    }

    @MethodSource
    @FuzzTest
    void shardState(byte[] input) {
        ShardState state = withoutLog();
        try {
            state.restore(input);
        } catch (StorageException refused) {
            return;
        }
        ShardState again = withoutLog();
        again.restore(state.save());
        assertThat(again.save()).isEqualTo(state.save());
    }

    private static ShardState withoutLog() {
        return new ShardState(null, () -> {});
    }
}
