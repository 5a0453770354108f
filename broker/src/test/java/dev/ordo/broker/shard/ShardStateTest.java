package dev.ordo.broker.shard;

import static dev.ordo.broker.shard.Batches.append;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.RecordCursor;
import dev.ordo.protocol.Span;
import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.ShardLogOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShardStateTest {
    private ShardLog log;
    private ShardState state;
    private long clock = 1_000;

    @BeforeEach
    void open(@TempDir Path directory) {
        log = ShardLog.open(directory, ShardLogOptions.DEFAULT, new RecentBytes(0), null);
        state = new ShardState(log, () -> {});
    }

    @AfterEach
    void close() {
        log.close();
    }

    @Test
    void theBatchesOfOneEntryGetDenseOffsetsInOrder() {
        long first = register();
        long second = register();

        assertThat(apply(append(first, 0, "a", "b"), append(second, 0, "x"), append(first, 2, "c")))
                .containsExactly(written(0), written(2), written(3));
        assertThat(values()).containsExactly("a", "b", "x", "c");
    }

    @Test
    void aRetryGetsItsFirstAnswerAndAddsNothing() {
        long producer = register();
        apply(append(producer, 0, "a"));
        clock = 2_000;

        assertThat(apply(append(producer, 0, "a"), append(producer, 1, "b"), append(producer, 1, "b")))
                .containsExactly(
                        new Message.Appended(0, 1_000, true), written(1), new Message.Appended(1, 2_000, true));
        assertThat(values()).containsExactly("a", "b");
    }

    @Test
    void aBatchWhosePredecessorWasLostIsRefusedUntilThatIsIn() {
        long producer = register();

        assertThat(codeOf(append(producer, 1, "second"))).isEqualTo(ErrorCode.OUT_OF_ORDER);
        apply(append(producer, 0, "first"), append(producer, 1, "second"));

        assertThat(values()).containsExactly("first", "second");
    }

    @Test
    void aRetryOlderThanTheRememberedAnswersIsStillNotWritten() {
        long producer = register();
        for (int sequence = 0; sequence < 20; sequence++) {
            apply(append(producer, sequence, "v"));
        }

        assertThat(codeOf(append(producer, 0, "v"))).isEqualTo(ErrorCode.OUT_OF_ORDER);
        assertThat(log.nextOffset()).isEqualTo(20);
    }

    @Test
    void anExpiredProducerIsRefusedEvenAtSequenceZero() {
        long idle = register();
        apply(append(idle, 0, "a"));
        clock += ProducerSequences.IDLE_MILLIS + 1;

        assertThat(register()).isNotEqualTo(idle);

        assertThat(codeOf(append(idle, 0, "a"))).isEqualTo(ErrorCode.UNKNOWN_PRODUCER);
        assertThat(values()).containsExactly("a");
    }

    @Test
    void aRestoredReplicaForgetsTheSameProducerAsOneThatNeverStopped() {
        long busy = register();
        long idle = register();
        apply(append(busy, 0, "a"));
        byte[] saved = state.save();
        state = new ShardState(log, () -> {});
        state.restore(saved);
        assertThat(state.save()).isEqualTo(saved);

        apply(Collections.nCopies(ProducerSequences.MAX_PRODUCERS - 1, new Command.Register())
                .toArray(Command[]::new));

        assertThat(codeOf(append(idle, 0, "x"))).isEqualTo(ErrorCode.UNKNOWN_PRODUCER);
        assertThat(apply(append(busy, 0, "a"))).containsExactly(new Message.Appended(0, 1_000, true));
    }

    @Test
    void timeStandsStillWhileALeadersClockIsBehind() {
        long producer = register();
        clock = 500;

        assertThat(apply(append(producer, 0, "a"))).containsExactly(new Message.Appended(0, 1_000, false));
    }

    @Test
    void nothingIsWrittenAfterASealEvenInItsEntryOrAfterARestart() {
        long producer = register();

        assertThat(apply(append(producer, 0, "in"), new Command.Seal(), append(producer, 1, "out")))
                .containsExactly(written(0), Refusals.DELETED, Refusals.DELETED);
        byte[] saved = state.save();
        state = new ShardState(log, () -> {});
        state.restore(saved);

        assertThat(codeOf(append(producer, 1, "out"))).isEqualTo(ErrorCode.TOPIC_NOT_FOUND);
        assertThat(values()).containsExactly("in");
    }

    private long register() {
        return ((Message.Registered) apply(new Command.Register()).get(0)).producerId();
    }

    private List<Message.Reply> apply(Command... commands) {
        return state.apply(ShardEntry.encode(clock, List.of(commands)));
    }

    private ErrorCode codeOf(Command command) {
        return ((Message.Failed) apply(command).get(0)).problem().code();
    }

    private Message.Appended written(long offset) {
        return new Message.Appended(offset, clock, false);
    }

    private List<String> values() {
        List<String> values = new ArrayList<>();
        for (Excerpt stored : log.read(0, 1 << 20)) {
            RecordCursor record = new RecordCursor(new Span(stored.firstOffset(), stored.count(), 0, stored.payload()));
            while (record.next()) {
                values.add(new String(record.array(), record.valueOffset(), record.valueLength(), UTF_8));
            }
        }
        return values;
    }
}
