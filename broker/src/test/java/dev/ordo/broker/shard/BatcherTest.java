package dev.ordo.broker.shard;

import static dev.ordo.broker.shard.Batches.append;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ordo.protocol.BatchSettings;
import dev.ordo.protocol.CompressedBatch;
import dev.ordo.protocol.Compression;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.RecordBatch;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BatcherTest implements Batcher.Proposer {
    private record Proposed(List<Integer> sequences, CompletableFuture<List<Message.Reply>> applied) {
        void commit() {
            applied.complete(sequences.stream()
                    .<Message.Reply>map(sequence -> new Message.Appended(sequence, 0, false))
                    .toList());
        }
    }

    private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
    private final ShardResources resources = new ShardResources(meters, System::currentTimeMillis);
    private final List<Proposed> entries = new CopyOnWriteArrayList<>();
    private boolean leading = true;

    @AfterEach
    void close() {
        resources.close();
    }

    @Test
    void anIdleShardProposesAtOnceAndWhatArrivesMeanwhileSharesTheNextEntry() {
        List<CompletableFuture<Message.Reply>> replies = submit(batcher(0, 1_000, 1 << 20), 4, "v");
        assertThat(proposed()).containsExactly(List.of(0));

        entries.get(0).commit();
        entries.get(1).commit();

        assertThat(proposed()).containsExactly(List.of(0), List.of(1, 2, 3));
        assertThat(replies.get(2)).isCompletedWithValue(new Message.Appended(2, 0, false));
    }

    @Test
    void largeEntriesArePipelinedUpToABound() {
        submit(batcher(0, 1_000, 1 << 20), 10, "v".repeat(Batcher.PIPELINED_BYTES));

        assertThat(entries).hasSize(Batcher.MAX_ENTRIES_IN_FLIGHT);
    }

    @Test
    void theBytesInFlightAreBoundedToo() {
        submit(batcher(0, 1_000, 1 << 20), 3, "v".repeat(Batcher.MAX_BYTES_IN_FLIGHT / 2));

        assertThat(entries).hasSize(2);
    }

    @Test
    void theLimitsBoundMergingButNeverRefuseAnAppend() {
        Batcher batcher = batcher(0, 2, 1 << 20);
        submit(batcher, 3, "v");
        batcher.submit(append(1, 3, "more", "than", "two"));

        assertThat(proposed()).containsExactly(List.of(0), List.of(1, 2), List.of(3));
    }

    @Test
    void aLingeringShardWaitsForAFullEntry() {
        Batcher batcher = batcher(3_600_000, 3, 1 << 20);

        submit(batcher, 4, "v");

        assertThat(proposed()).containsExactly(List.of(0, 1, 2));
    }

    @Test
    void aLingeringShardDoesNotWaitForEver() {
        submit(batcher(5, 1_000, 1 << 20), 1, "v");

        await().untilAsserted(() -> assertThat(proposed()).containsExactly(List.of(0)));
    }

    @Test
    void newSettingsApplyToWhatIsWaiting() {
        Batcher batcher = batcher(3_600_000, 1_000, 1 << 20);
        submit(batcher, 2, "v");

        batcher.configure(new BatchSettings(0, 1_000, 1 << 20));

        assertThat(proposed()).containsExactly(List.of(0, 1));
    }

    @Test
    void onlyAppendsLinger() {
        Batcher batcher = batcher(3_600_000, 1_000, 1 << 20);
        submit(batcher, 1, "v");

        batcher.submit(new Command.Trim(0));

        assertThat(proposed()).containsExactly(List.of(0, -1));
    }

    @Test
    void compressedBatchesAreMergedByWhatTheyExpandTo() {
        Batcher batcher = batcher(3_600_000, 1_000, 250_000);

        for (int sequence = 0; sequence < 3; sequence++) {
            Command.Append append = append(1, sequence, "v".repeat(100_000));
            CompressedBatch.compress(append.batch(), Compression.LZ4);
            batcher.submit(append);
        }

        assertThat(proposed()).containsExactly(List.of(0, 1));
    }

    @Test
    void whenTheLeadIsLostOnlyWhatWasProposedIsInDoubt() {
        List<CompletableFuture<Message.Reply>> replies = submit(batcher(0, 1_000, 1 << 20), 2, "v");

        leading = false;
        entries.get(0).applied().completeExceptionally(new IllegalStateException("stepped down"));

        assertThat(replies.get(0)).isCompletedWithValue(Refusals.LEADER_LOST);
        assertThat(replies.get(1)).isCompletedWithValue(Refusals.NO_LEADER);
        assertThat(meters.get("ordo.appends.waiting").gauge().value()).isZero();
    }

    @Override
    public boolean isLeader() {
        return leading;
    }

    @Override
    public CompletableFuture<List<Message.Reply>> propose(ByteBuffer entry) {
        List<Integer> sequences = ShardEntry.decode(entry).commands().stream()
                .map(command ->
                        command instanceof Command.Append append ? RecordBatch.baseSequence(append.batch(), 0) : -1)
                .toList();
        Proposed proposed = new Proposed(sequences, new CompletableFuture<>());
        entries.add(proposed);
        return proposed.applied();
    }

    private Batcher batcher(int lingerMillis, int maxRecords, int maxBytes) {
        return new Batcher(this, new BatchSettings(lingerMillis, maxRecords, maxBytes), resources);
    }

    private static List<CompletableFuture<Message.Reply>> submit(Batcher batcher, int count, String value) {
        return IntStream.range(0, count)
                .mapToObj(sequence -> batcher.submit(append(1, sequence, value)))
                .toList();
    }

    private List<List<Integer>> proposed() {
        return entries.stream().map(Proposed::sequences).toList();
    }
}
