package dev.ordo.ops.admin;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ordo.client.Tail;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.ShardOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A log's offsets and epoch. The tail is null if the log did not answer. */
record LogBounds(int shard, @JsonUnwrapped @Nullable Tail tail) {
    static final List<String> HEADING = List.of("start-offset", "next-offset", "records", "epoch");

    private static final int ASKED_AT_ONCE = 64;

    /** Asks the logs side by side, so that those without a leader hold up the others for no more than the patience. */
    static List<LogBounds> ofAll(Topic topic, Duration patience) {
        SortedMap<Integer, Topic> logs = new ShardOption().logs(topic);
        List<Callable<Tail>> questions =
                logs.values().stream().<Callable<Tail>>map(log -> log::tail).toList();
        ExecutorService askers = Executors.newFixedThreadPool(ASKED_AT_ONCE);
        try {
            List<LogBounds> bounds = new ArrayList<>();
            for (Future<Tail> answer : askers.invokeAll(questions, patience.toMillis(), TimeUnit.MILLISECONDS)) {
                bounds.add(new LogBounds(bounds.size(), tailIn(answer)));
            }
            return bounds;
        } catch (InterruptedException e) {
            throw new Failure("interrupted");
        } finally {
            askers.shutdownNow();
        }
    }

    /** Under the {@link #HEADING}. */
    Stream<?> cells() {
        return tail == null
                ? HEADING.stream().map(column -> "?")
                : Stream.of(
                        tail.startOffset(), tail.nextOffset(), tail.nextOffset() - tail.startOffset(), tail.epoch());
    }

    private static @Nullable Tail tailIn(Future<Tail> answer) throws InterruptedException {
        try {
            return answer.get();
        } catch (ExecutionException | CancellationException e) {
            return null;
        }
    }
}
