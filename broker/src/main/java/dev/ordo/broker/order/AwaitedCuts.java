package dev.ordo.broker.order;

import dev.ordo.broker.core.Logs;
import dev.ordo.broker.shard.Length;
import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The appends that one shard has committed, and that wait for their place in the topic. One request to the sequencer is
 * under way at a time: it tells the shard's length, and asks for the run of the append that has waited longest.
 */
final class AwaitedCuts {
    interface Timer {
        void after(long nanos, Runnable task);
    }

    /** Longer than a fail-over takes. */
    static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(4);

    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final Problem NO_SEQUENCER = Problem.of(
            ErrorCode.UNAVAILABLE,
            "the topic's sequencer has no leader within this shard's reach; try again, and check /v1/cluster if it lasts");

    private record Waiting(Message.Appended inShard, CompletableFuture<Message.Reply> reply) {}

    private final LogId log;
    private final Supplier<Length> length;
    private final Logs logs;
    private final Timer timer;
    private final LongSupplier nanos;

    private final Queue<Waiting> waiting = new ArrayDeque<>();
    private Message.Ordered lastRun = new Message.Ordered(0, 0, 0, 0, true);
    /** How many of the shard's records are known to be in a cut. */
    private long ordered;

    private boolean asking;
    private @Nullable Long unansweredSinceNanos;
    private volatile @Nullable Problem obstacle;

    AwaitedCuts(LogId log, Supplier<Length> length, Logs logs, Timer timer, LongSupplier nanos) {
        this.log = log;
        this.length = length;
        this.logs = logs;
        this.timer = timer;
        this.nanos = nanos;
    }

    /** Why the shard should take no more for now: its records would only pile up, unordered. */
    @Nullable
    Problem obstacle() {
        return obstacle;
    }

    /** The answer with the topic's offset and time. Never fails the future. */
    CompletableFuture<Message.Reply> await(Message.Appended inShard) {
        Waiting append = new Waiting(inShard, new CompletableFuture<>());
        synchronized (this) {
            if (lastRun.holds(inShard.offset())) {
                return CompletableFuture.completedFuture(lastRun.place(inShard));
            }
            waiting.add(append);
        }
        report();
        return append.reply();
    }

    /** Asks the sequencer, unless there is nothing to tell or to learn. */
    void report() {
        Message.Order order;
        synchronized (this) {
            Length now = length.get();
            if (asking || (waiting.isEmpty() && now.records() <= ordered && obstacle == null)) {
                return;
            }
            asking = true;
            if (unansweredSinceNanos == null) {
                unansweredSinceNanos = nanos.getAsLong();
            }
            long asked = waiting.isEmpty()
                    ? now.records() - 1
                    : waiting.element().inShard().offset();
            order = new Message.Order(log.topicId(), log.shard(), now.records(), now.bytes(), asked);
        }
        logs.send(order).thenAccept(reply -> {
            if (reply instanceof Message.Failed failed) {
                refused(order.shardOffset(), failed.problem());
            } else {
                answered((Message.Ordered) reply);
            }
        });
    }

    /** For a replica that does not lead. What it learnt of the sequencer will be stale by the time that it does. */
    synchronized void standDown() {
        if (waiting.isEmpty()) {
            unansweredSinceNanos = null;
            obstacle = null;
        }
    }

    private void answered(Message.Ordered run) {
        List<Waiting> placed;
        boolean more;
        synchronized (this) {
            lastRun = run;
            settle(run.shardOffset() + run.count(), run.hasRoom() ? null : Refusals.DISK_FULL.problem());
            placed = take(append -> run.holds(append.inShard().offset()));
            more = !waiting.isEmpty();
        }
        if (more) {
            report();
        }
        placed.forEach(append -> append.reply().complete(run.place(append.inShard())));
    }

    private void refused(long asked, Problem problem) {
        Problem cause = problem.code().retriable() ? NO_SEQUENCER : problem;
        List<Waiting> givenUp = List.of();
        boolean more;
        synchronized (this) {
            asking = false;
            if (problem.code() == ErrorCode.TOPIC_NOT_FOUND) {
                givenUp = take(append -> true);
            } else if (!problem.code().retriable()) {
                // The record is in a cut that cannot be read any more.
                settle(asked + 1, null);
                givenUp = take(append -> append.inShard().offset() == asked);
            } else if (unansweredSinceNanos != null && nanos.getAsLong() - unansweredSinceNanos >= PATIENCE_NANOS) {
                obstacle = cause;
                givenUp = take(append -> true);
            }
            more = !waiting.isEmpty();
        }
        if (more) {
            timer.after(RETRY_NANOS, this::report);
        }
        // The shard has the records, so they are in a cut, or will be.
        Message.Failed unknown = new Message.Failed(cause.withOutcome(Outcome.UNKNOWN));
        givenUp.forEach(append -> append.reply().complete(unknown));
    }

    private void settle(long orderedRecords, @Nullable Problem newObstacle) {
        asking = false;
        unansweredSinceNanos = null;
        ordered = Math.max(ordered, orderedRecords);
        obstacle = newObstacle;
    }

    private List<Waiting> take(Predicate<Waiting> due) {
        List<Waiting> taken = new ArrayList<>();
        waiting.removeIf(append -> due.test(append) && taken.add(append));
        return taken;
    }
}
