package dev.ordo.broker.shard;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.ordo.protocol.AppendTerms;
import dev.ordo.protocol.IdempotencyKey;
import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.StorageException;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.ShardLogOptions;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** Both come from the journal or a checkpoint, and before that from a leader. */
class ShardFuzzTest {
    private static ShardLog log;

    @BeforeAll
    static void open(@TempDir Path directory) {
        log = ShardLog.open(directory, ShardLogOptions.DEFAULT, new RecentBytes(0), null);
    }

    @AfterAll
    static void close() {
        log.close();
    }

    static Stream<byte[]> shardEntry() {
        List<Command> commands = List.of(
                new Command.Register(),
                Batches.append(1, 0, "a", "b"),
                Batches.append(AppendTerms.independent(2L, 3L, new IdempotencyKey(4, 5, 6)), 7, 1, 2, "c"),
                new Command.Fence(1, 3, true, 3L),
                new Command.Trim(1),
                new Command.AgeKeys(1, 2, 3, 4),
                new Command.Seal());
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
        ShardState state = newState();
        List<Command> commands = List.of(
                new Command.Register(),
                new Command.Register(),
                Batches.append(AppendTerms.independent(null, null, new IdempotencyKey(4, 5, 6)), 7, 1, 0, "a"),
                new Command.AgeKeys(0, 1, 0, 1_000),
                new Command.Fence(1, 1, false, null),
                Batches.append(2, 0, "fenced"));
        state.apply(ShardEntry.encode(5, commands));
        return Stream.of(state.save());
    }

    @MethodSource
    @FuzzTest
    void shardState(byte[] input) {
        ShardState state = newState();
        try {
            state.restore(input);
        } catch (StorageException refused) {
            return;
        }
        ShardState again = newState();
        again.restore(state.save());
        assertThat(again.save()).isEqualTo(state.save());
    }

    private static ShardState newState() {
        return new ShardState(log, () -> {});
    }
}
