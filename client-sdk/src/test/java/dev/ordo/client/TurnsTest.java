package dev.ordo.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TurnsTest {
    private record Task(long dueNanos, Runnable action) {}

    private static final long MILLI = TimeUnit.MILLISECONDS.toNanos(1);

    private final Queue<Task> tasks = new PriorityQueue<>(Comparator.comparingLong(Task::dueNanos));
    private final List<Integer> sent = new ArrayList<>();
    private final Map<Integer, Runnable> answers = new HashMap<>();
    private long now = -7 * MILLI;
    private final Turns turns = new Turns((millis, task) -> tasks.add(new Task(now + millis * MILLI, task)), () -> now);

    @Test
    void anIdleProducerSendsABurstToManyLogsAtOnceAndSetsNoTimer() {
        IntStream.range(0, 12).forEach(log -> offer(log, 100));

        assertThat(sent).hasSize(12);
        assertThat(tasks).isEmpty();
    }

    @Test
    void whatComesDuringARoundLeavesTogetherWhenAllOfItIsAnswered() {
        offer(0, 100);
        offer(1, 100);
        pass(Turns.OPEN_NANOS);
        offer(2, 100);
        answer(0);
        offer(3, 100);
        assertThat(sent).containsExactly(0, 1);

        answer(1);
        assertThat(sent).containsExactly(0, 1, 2, 3);
    }

    @Test
    void aSlowLogDelaysTheOthersByOneRoundAtMost() {
        offer(0, 100);
        pass(MILLI);
        offer(1, 100);
        pass(Turns.ROUND_NANOS - MILLI - 1);
        assertThat(sent).containsExactly(0);

        pass(1);
        assertThat(sent).containsExactly(0, 1);
    }

    @Test
    void beyondTheBoundLogsGoInTheOrderInWhichTheyAsked() {
        IntStream.range(0, 6).forEach(log -> offer(log, Turns.LIMIT_BYTES / 2));
        pass(2 * Turns.ROUND_NANOS);
        assertThat(sent).containsExactly(0, 1);

        answer(1);
        offer(1, 100);
        pass(Turns.ROUND_NANOS);
        assertThat(sent).containsExactly(0, 1, 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, Turns.LIMIT_BYTES - 1, Turns.LIMIT_BYTES})
    void aLogThatIsNeverAnsweredSoonHoldsUpNobodyWhileTheOthersAreBusy(int stuckBytes) {
        offer(0, stuckBytes);
        for (long waited = 0; waited <= Turns.STUCK_NANOS + Turns.ROUND_NANOS; waited += Turns.ROUND_NANOS) {
            if (waited == 0 || answers.containsKey(1)) {
                answers.getOrDefault(1, () -> {}).run();
                offer(1, 100);
            }
            pass(Turns.ROUND_NANOS);
        }
        answer(1);
        sent.clear();
        IntStream.rangeClosed(2, 200).forEach(log -> offer(log, 100));
        assertThat(sent).hasSize(199);

        answer(0);
        pass(Turns.OPEN_NANOS);
        offer(201, 100);
        assertThat(sent).as("its late answer must not end the others' round").hasSize(199);
    }

    private void offer(int log, int bytes) {
        if (turns.admits(() -> offer(log, bytes))) {
            sent.add(log);
            answers.put(log, turns.take(bytes));
        }
    }

    private void answer(int log) {
        answers.remove(log).run();
        pass(0);
    }

    private void pass(long nanos) {
        long end = now + nanos;
        while (!tasks.isEmpty() && tasks.element().dueNanos() <= end) {
            Task task = tasks.remove();
            now = task.dueNanos();
            task.action().run();
        }
        now = end;
    }
}
