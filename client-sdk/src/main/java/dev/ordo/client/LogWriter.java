package dev.ordo.client;

import static java.util.Objects.requireNonNull;

import dev.ordo.client.transport.Activity;
import dev.ordo.client.transport.Backoff;
import dev.ordo.client.transport.Connection;
import dev.ordo.client.transport.Route;
import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.RecordBatch;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Gets one producer's writes into one log, once each and in order. It belongs to the event loop.
 *
 * <p>An idle log sends what it has as soon as {@link Turns} lets it. While anything is in flight only sealed batches follow,
 * so the next one fills for as long as the cluster takes.
 *
 * <p>After a failure it sends nothing until every attempt has been answered, and then starts again from the oldest
 * unsettled write, with the same bytes. The shard takes a producer's writes only in sequence and recognises a repeat, so
 * no retry can duplicate or reorder.
 *
 * <p>When one of a producer's batches fails, all that follow it do. Independent writes have callers of their own, and each
 * fails alone.
 */
final class LogWriter implements Activity {
    private final Streams streams;
    private final LogId log;
    private final WriteQueue queue;
    private final Turns turns;
    private final Backoff backoff = new Backoff();
    private final Window window = new Window();
    private final Runnable turn = this::advance;

    private @Nullable Long producerId;
    private int nextSequence;

    /** All unanswered requests are on this connection: on two, a later batch could overtake an earlier one. */
    private @Nullable Connection connection;

    private int unanswered;
    private boolean recovering;
    private @Nullable Problem lastProblem;
    private boolean watched;
    private boolean failed;

    LogWriter(Streams streams, LogId log, WriteQueue queue, Turns turns) {
        this.turns = turns;
        this.streams = streams;
        this.log = log;
        this.queue = queue;
    }

    /** Sends whatever may be sent now. */
    void advance() {
        if (!watched) {
            watched = true;
            streams.watch(this);
        }
        if (failed || recovering) {
            return;
        }
        if (window.hasGivenUp()) {
            if (unanswered > 0) {
                return;
            }
            startAfresh();
        }
        if (window.isEmpty() && queue.sleepIfEmpty()) {
            return;
        }
        Route route = streams.route(log);
        Connection best = route.pick();
        if (unanswered > 0 && (producerId == null || !Objects.equals(best, connection))) {
            return;
        }
        connection = best;
        if (best == null) {
            Problem why = route.whyNone();
            if (why.code().retriable()) {
                retryLater(why);
            } else {
                abandon(why);
            }
        } else if (producerId == null) {
            unanswered++;
            best.request(new Message.Register(log), this::onRegistered);
        } else {
            fillWindow();
            sendWindow(best, producerId);
        }
    }

    @Override
    public boolean tick() {
        Write<?> oldest = window.isEmpty() ? queue.peek() : window.oldest();
        if (oldest != null && oldest.isIndependent()) {
            giveUpOverdue();
        } else if (oldest != null && oldest.deadline().hasPassed()) {
            abandon(oldest.deadline().missed(lastProblem));
        }
        watched = oldest != null && !failed;
        return watched;
    }

    @Override
    public void abandon(Problem reason) {
        failed = true;
        // In one step, or a sender could be refused, and flush, before it is known that earlier records are in doubt.
        synchronized (queue) {
            List<Write<?>> unsent = queue.fail(reason);
            window.fail(reason);
            unsent.forEach(write -> write.fail(reason, Outcome.NOT_WRITTEN));
        }
    }

    private void giveUpOverdue() {
        for (Window.Slot slot : window) {
            if (slot.write.deadline().hasPassed()) {
                slot.giveUp(slot.write.deadline().missed(lastProblem));
            }
        }
        queue.removeOverdue().forEach(write -> write.fail(write.deadline().missed(lastProblem), Outcome.NOT_WRITTEN));
    }

    private void fillWindow() {
        while (!window.isFull()) {
            Write<?> write = queue.peek();
            if (write == null) {
                return;
            }
            boolean early = !write.isSealed();
            if (early && !(window.isEmpty() && turns.admits(turn))) {
                return;
            }
            queue.removeOldest();
            if (early) {
                Runnable done = turns.take(write.bytes());
                write.result().whenComplete((answer, failure) -> done.run());
            }
            CompletableFuture<?> prepared = window.add(write).prepared;
            if (!prepared.isDone()) {
                prepared.whenComplete((done, failure) -> streams.execute(this::advance));
            }
        }
    }

    private void sendWindow(Connection to, long producer) {
        for (Window.Slot slot : window) {
            if (!slot.canGo()) {
                return;
            }
            if (slot.needsAttempt()) {
                send(slot, to, producer);
            }
        }
    }

    private void send(Window.Slot slot, Connection to, long producer) {
        if (slot.request == null) {
            slot.request = slot.write.stamp(log, producer, nextSequence);
            nextSequence = RecordBatch.nextSequence(nextSequence, slot.write.sequences());
        }
        slot.sent();
        unanswered++;
        to.request(slot.request, reply -> onReply(slot, reply));
    }

    private void onRegistered(Message.Reply reply) {
        unanswered--;
        if (reply instanceof Message.Registered registered) {
            producerId = registered.producerId();
            nextSequence = 0;
            advance();
        } else if (!failed && !retry(Connection.problemIn(reply))) {
            abandon(Connection.problemIn(reply));
        }
    }

    private void onReply(Window.Slot slot, Message.Reply reply) {
        if (failed) {
            return;
        }
        unanswered--;
        if (slot.write.isAnsweredBy(reply) || isVerdict(reply)) {
            slot.answered(reply);
        } else {
            slot.failed(Connection.problemIn(reply));
            recovering = true;
        }
        if (window.passOnAnswers()) {
            lastProblem = null;
            backoff.reset();
        }
        Problem verdict = window.fatalVerdict();
        if (verdict != null) {
            abandon(verdict);
        } else if (!recovering) {
            advance();
        } else if (unanswered == 0) {
            recover(window.problemOfOldest(), slot.write.isIndependent());
        }
    }

    /** The shard remembers a verdict by its sequence, so it speaks for earlier attempts too, whose answers were lost. */
    private static boolean isVerdict(Message.Reply reply) {
        return reply instanceof Message.Failed refusal
                && refusal.problem().code().isVerdict()
                && refusal.problem().outcome() == Outcome.NOT_WRITTEN;
    }

    private void recover(Problem problem, boolean independent) {
        if (retry(problem)) {
            return;
        }
        if (problem.code() == ErrorCode.UNKNOWN_PRODUCER && startAfresh()) {
            retryLater(problem);
        } else if (independent) {
            window.giveUpOldestAwaited(problem);
            retryLater(problem);
        } else {
            abandon(problem);
        }
    }

    /** Returns whether the problem may pass, in which case it tries again. */
    private boolean retry(Problem problem) {
        streams.route(log).failed(requireNonNull(connection), problem);
        if (problem.code().retriable()) {
            retryLater(problem);
        }
        return problem.code().retriable();
    }

    private boolean startAfresh() {
        boolean safe = window.startAfresh();
        if (safe) {
            producerId = null;
        }
        return safe;
    }

    private void retryLater(Problem problem) {
        lastProblem = problem;
        recovering = true;
        streams.later(backoff.nextMillis(), () -> {
            recovering = false;
            advance();
        });
    }
}
