package dev.ordo.client;

import static java.util.Objects.requireNonNull;

import dev.ordo.client.transport.Activity;
import dev.ordo.client.transport.Backoff;
import dev.ordo.client.transport.Connection;
import dev.ordo.client.transport.Route;
import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.RecordBatch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Gets one producer's writes into one log, once each and in order. It belongs to the event loop.
 *
 * <p>An idle log sends what it has at once. While anything is in flight only sealed batches follow, so the next one
 * fills for as long as the cluster takes, with no timer.
 *
 * <p>After a failure it sends nothing until every attempt has been answered, and then starts again from the oldest
 * unsettled write, with the same bytes. The shard takes a producer's writes only in sequence and recognises a repeat, so
 * no retry can duplicate or reorder.
 */
final class LogWriter implements Activity {
    /** A write that has left the queue, and what is known of its attempts. */
    private static final class Slot {
        final Write<?> write;
        final CompletableFuture<?> prepared;

        /** Null until it is stamped. */
        Message.@Nullable LogRequest request;

        boolean inFlight;
        /** Some attempt may have written it. A later refusal does not change that, unless it is a verdict. */
        boolean inDoubt;

        @Nullable
        Problem problem;

        /** The log's last word on it: a success, or a verdict against it. */
        Message.@Nullable Reply answer;

        Slot(Write<?> write) {
            this.write = write;
            this.prepared = write.prepare();
        }

        /** Whether it is certain never to be written, in a way that keeps out all that follow it. */
        boolean leavesGap() {
            return answer == null ? !inDoubt && !inFlight : answer instanceof Message.Failed && !write.isIndependent();
        }

        void passOnAnswer() {
            if (answer instanceof Message.Failed verdict) {
                write.fail(verdict.problem(), Outcome.NOT_WRITTEN);
            } else {
                write.succeed(requireNonNull(answer));
            }
        }
    }

    private final Streams streams;
    private final LogId log;
    private final WriteQueue queue;
    private final Backoff backoff = new Backoff();

    /** From the oldest unsettled write on. Never more than the shard remembers answers for. */
    private final Deque<Slot> window = new ArrayDeque<>();

    private @Nullable Long producerId;
    private int nextSequence;

    /** All unanswered requests are on this connection: on two, a later batch could overtake an earlier one. */
    private @Nullable Connection connection;

    private int unanswered;
    private boolean recovering;
    private @Nullable Problem lastProblem;
    private boolean watched;
    private boolean failed;

    LogWriter(Streams streams, LogId log, WriteQueue queue) {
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
        if (failed || recovering || (window.isEmpty() && queue.sleepIfEmpty())) {
            return;
        }
        Route route = streams.route(log);
        Connection best = route.pick();
        if (unanswered > 0 && (producerId == null || !Objects.equals(best, connection))) {
            return;
        }
        connection = best;
        if (best == null) {
            retryLater(route.whyNone());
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
        Write<?> oldest = window.isEmpty() ? queue.peek() : window.element().write;
        if (oldest != null && oldest.deadline().hasPassed()) {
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
            failWindow(reason);
            unsent.forEach(write -> write.fail(reason, Outcome.NOT_WRITTEN));
        }
    }

    private void failWindow(Problem reason) {
        boolean gap = false;
        for (Slot slot : window) {
            gap |= slot.leavesGap();
            if (slot.answer != null) {
                slot.passOnAnswer();
            } else {
                slot.write.fail(reason, gap ? Outcome.NOT_WRITTEN : Outcome.UNKNOWN);
            }
        }
        window.clear();
    }

    private void fillWindow() {
        while (window.size() < Limits.MAX_BATCHES_IN_FLIGHT) {
            Write<?> write = queue.take(window.isEmpty());
            if (write == null) {
                return;
            }
            Slot slot = new Slot(write);
            window.add(slot);
            if (!slot.prepared.isDone()) {
                slot.prepared.whenComplete((done, failure) -> streams.execute(this::advance));
            }
        }
    }

    private void sendWindow(Connection to, long producer) {
        for (Slot slot : window) {
            if (!slot.prepared.isDone()) {
                return;
            }
            if (slot.answer == null && !slot.inFlight) {
                send(slot, to, producer);
            }
        }
    }

    private void send(Slot slot, Connection to, long producer) {
        if (slot.request == null) {
            slot.request = slot.write.stamp(log, producer, nextSequence);
            nextSequence = RecordBatch.nextSequence(nextSequence, slot.write.sequences());
        }
        slot.inFlight = true;
        unanswered++;
        to.request(slot.request, reply -> onReply(slot, reply));
    }

    private void onRegistered(Message.Reply reply) {
        unanswered--;
        if (reply instanceof Message.Registered registered) {
            producerId = registered.producerId();
            nextSequence = 0;
            advance();
        } else if (!failed) {
            recover(Connection.problemIn(reply));
        }
    }

    private void onReply(Slot slot, Message.Reply reply) {
        if (failed) {
            return;
        }
        unanswered--;
        slot.inFlight = false;
        if (slot.write.isAnsweredBy(reply) || isVerdict(reply)) {
            slot.answer = reply;
        } else {
            slot.problem = Connection.problemIn(reply);
            slot.inDoubt |= slot.problem.outcome() != Outcome.NOT_WRITTEN;
            recovering = true;
        }
        passOnAnswers();
        if (!recovering) {
            advance();
        } else if (unanswered == 0 && !failed) {
            // Only the oldest write's problem counts: the others may have failed merely for following it.
            recover(requireNonNull(window.element().problem));
        }
    }

    /** The shard remembers a verdict by its sequence, so it speaks for earlier attempts too, whose answers were lost. */
    private static boolean isVerdict(Message.Reply reply) {
        return reply instanceof Message.Failed refusal
                && refusal.problem().code().isVerdict()
                && refusal.problem().outcome() == Outcome.NOT_WRITTEN;
    }

    /** Answers come in any order, but results are given in the order of sending. */
    private void passOnAnswers() {
        for (Slot oldest = window.peek(); oldest != null && oldest.answer != null; oldest = window.peek()) {
            if (oldest.leavesGap()) {
                abandon(Connection.problemIn(oldest.answer));
                return;
            }
            window.remove();
            lastProblem = null;
            backoff.reset();
            oldest.passOnAnswer();
        }
    }

    private void recover(Problem problem) {
        streams.route(log).failed(requireNonNull(connection), problem);
        if (problem.code().retriable()) {
            retryLater(problem);
        } else if (problem.code() == ErrorCode.UNKNOWN_PRODUCER
                && window.stream().noneMatch(slot -> slot.inDoubt && slot.answer == null)) {
            // Under a new id the shard would not recognise a repeat, so this is safe only if nothing can be one.
            producerId = null;
            window.forEach(slot -> slot.request = null);
            retryLater(problem);
        } else {
            abandon(problem);
        }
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
