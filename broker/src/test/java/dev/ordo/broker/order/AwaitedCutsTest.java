package dev.ordo.broker.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.shard.Length;
import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AwaitedCutsTest {
    private record Asked(Message.Order order, CompletableFuture<Message.Reply> reply) {}

    private final Queue<Asked> asked = new ArrayDeque<>();
    private final Queue<Runnable> timers = new ArrayDeque<>();
    private long records;
    private long nanos;
    private final AwaitedCuts cuts = new AwaitedCuts(
            new LogId(new UUID(0, 0), 1),
            () -> new Length(records, 0),
            (ScriptedLogs) request -> {
                Asked next = new Asked((Message.Order) request, new CompletableFuture<>());
                asked.add(next);
                return next.reply();
            },
            (delay, task) -> timers.add(task),
            () -> nanos);

    @Test
    void appendsThatCommitDuringOneRequestShareTheNext() {
        CompletableFuture<Message.Reply> first = commit();
        CompletableFuture<Message.Reply> second = commit();
        CompletableFuture<Message.Reply> third = commit();

        answer(new Message.Ordered(0, 1, 50, 7, true));
        assertThat(first).isCompletedWithValue(new Message.Appended(50, 7, false));
        assertThat(second).isNotDone();
        assertThat(answer(new Message.Ordered(1, 2, 60, 8, true)).records()).isEqualTo(3);

        assertThat(third).isCompletedWithValue(new Message.Appended(61, 8, false));
        assertThat(asked).isEmpty();
    }

    @Test
    void recordsThatAnEarlierLeaderLeftAreReportedUntilTheyAreCutAndThenNothingIsSent() {
        cuts.report();
        assertThat(asked).isEmpty();
        records = 5;

        cuts.report();
        answer(Refusals.NO_LEADER);
        cuts.report();
        assertThat(answer(new Message.Ordered(2, 3, 9, 0, true)).records()).isEqualTo(5);

        cuts.report();
        assertThat(asked).isEmpty();
    }

    @Test
    void withoutASequencerAppendsEndUnknownAndNoMoreAreTakenUntilItIsBack() {
        CompletableFuture<Message.Reply> stuck = commit();
        answer(Refusals.NO_LEADER);
        assertThat(cuts.obstacle()).isNull();

        nanos += AwaitedCuts.PATIENCE_NANOS;
        timers.remove().run();
        answer(Refusals.NO_LEADER);
        assertThat(problemOf(stuck).outcome()).isEqualTo(Outcome.UNKNOWN);
        assertThat(cuts.obstacle().code()).isEqualTo(ErrorCode.UNAVAILABLE);

        cuts.report();
        answer(new Message.Ordered(0, 1, 0, 0, true));
        assertThat(cuts.obstacle()).isNull();
    }

    @Test
    void aSequencerThatIsShortOfDiskAcknowledgesWhatIsWrittenAndHoldsBackTheRest() {
        CompletableFuture<Message.Reply> last = commit();
        answer(new Message.Ordered(0, 1, 0, 0, false));

        assertThat(last).isCompletedWithValue(new Message.Appended(0, 0, false));
        assertThat(cuts.obstacle().code()).isEqualTo(ErrorCode.DISK_FULL);
        cuts.report();
        answer(new Message.Ordered(0, 1, 0, 0, true));
        assertThat(cuts.obstacle()).isNull();
    }

    @Test
    void aRepeatWhoseCutIsGoneFailsAloneAndIsNeverCalledNotWritten() {
        records = 100;
        CompletableFuture<Message.Reply> ancient = cuts.await(new Message.Appended(3, 0, false, true));
        CompletableFuture<Message.Reply> fresh = commit();

        answer(new Message.Failed(Problem.of(ErrorCode.OFFSET_TRIMMED, "gone")));
        timers.remove().run();
        answer(new Message.Ordered(100, 1, 500, 0, true));

        assertThat(problemOf(ancient).outcome()).isEqualTo(Outcome.UNKNOWN);
        assertThat(fresh).isCompletedWithValue(new Message.Appended(500, 0, false));
    }

    @Test
    void aDeleteLeavesAWaitingAppendUnknown() {
        CompletableFuture<Message.Reply> append = commit();

        answer(Refusals.DELETED);

        assertThat(problemOf(append).code()).isEqualTo(ErrorCode.TOPIC_NOT_FOUND);
        assertThat(problemOf(append).outcome()).isEqualTo(Outcome.UNKNOWN);
    }

    private CompletableFuture<Message.Reply> commit() {
        return cuts.await(new Message.Appended(records++, 0, false));
    }

    private Message.Order answer(Message.Reply reply) {
        assertThat(asked).hasSize(1);
        Asked only = asked.remove();
        only.reply().complete(reply);
        return only.order();
    }

    private static Problem problemOf(CompletableFuture<Message.Reply> reply) {
        return ((Message.Failed) reply.getNow(null)).problem();
    }
}
