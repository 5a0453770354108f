package dev.ordo.broker.shard;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.protocol.BatchBuilder;
import dev.ordo.protocol.CompressedBatch;
import dev.ordo.protocol.Compression;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.RecordBatch;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class BatchChecksTest {
    private static final Message.Reply WRITTEN = new Message.Appended(0, 0, false);

    private final SimpleMeterRegistry meters = new SimpleMeterRegistry();

    @AutoClose
    private final ShardResources resources = new ShardResources(meters, System::currentTimeMillis);

    private final BatchChecks checks = new BatchChecks(resources);
    private final List<String> accepted = new CopyOnWriteArrayList<>();

    @Test
    void aCompressedBatchHoldsUpItsOwnProducerAndNobodyElse() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        ByteBuffer ruined = batch(1, Compression.LZ4).putInt(RecordBatch.HEADER_BYTES, 0);
        RecordBatch.stamp(ruined, 1, 0);

        // Were it checked on this thread, the gate would never open.
        checks.check(batch(1, Compression.ZSTD), () -> {
            gate.join();
            return accept("packed");
        });
        CompletableFuture<Message.Reply> refused = checks.check(ruined, () -> accept("ruined"));
        CompletableFuture<Message.Reply> last = checks.check(batch(1, Compression.NONE), () -> accept("plain"));
        checks.check(batch(2, Compression.NONE), () -> accept("another's"));
        gate.complete(null);

        assertThat(last.join()).isEqualTo(WRITTEN);
        assertThat(accepted).containsExactly("another's", "packed", "plain");
        assertThat(((Message.Failed) refused.join()).problem().outcome()).isEqualTo(Outcome.NOT_WRITTEN);
        assertThat(meters.get("ordo.appends.waiting").gauge().value()).isZero();
        assertThat(checks.check(batch(1, Compression.NONE), () -> accept("at once")))
                .isCompleted();
    }

    @Test
    void onlySoManyTinyBatchesCanWait() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        ByteBuffer tiny = batch(1, Compression.LZ4);
        List<CompletableFuture<Message.Reply>> replies = Stream.generate(() -> checks.check(tiny, () -> {
                    gate.join();
                    return completedFuture(WRITTEN);
                }))
                .limit(40_000)
                .toList();
        gate.complete(null);

        assertThat(replies.stream().map(CompletableFuture::join).distinct())
                .containsExactly(WRITTEN, Refusals.OVERLOADED);
    }

    private CompletableFuture<Message.Reply> accept(String name) {
        accepted.add(name);
        return completedFuture(WRITTEN);
    }

    private static ByteBuffer batch(long producer, Compression compression) {
        BatchBuilder builder = new BatchBuilder();
        builder.append(null, new byte[1_000], List.of());
        ByteBuffer batch = builder.build();
        CompressedBatch.compress(batch, compression);
        RecordBatch.stamp(batch, producer, 0);
        return batch;
    }
}
