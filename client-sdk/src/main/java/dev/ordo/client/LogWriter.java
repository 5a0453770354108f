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
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gets one producer's batches into one log, once each and in order. It belongs to the event loop.
 *
 * <p>An idle log sends what it has at once. While anything is in flight only sealed batches follow, so the next one
 * fills for as long as the cluster takes, with no timer.
 *
 * <p>After a failure it sends nothing until every attempt has been answered, and then starts again from the oldest
 * unacknowledged batch, with the same bytes. The shard takes a producer's batches only in sequence and recognises a
 * repeat, so no retry can duplicate or reorder.
 */
final class LogWriter implements Activity {
    /** A batch that has been sent, and what is known of its attempts. */
    private static final class Sent {
        final Batch batch;
        final ByteBuffer bytes;
        boolean stamped;
        boolean inFlight;
        /** Some attempt may have written it. A later refusal does not change that. */
        boolean inDoubt;

        @Nullable
        Problem problem;

        Message.@Nullable Appended acknowledgement;

        Sent(Batch batch) {
            this.batch = batch;
            this.bytes = batch.records().build();
        }
    }

    private final Streams streams;
    private final LogId log;
    private final BatchQueue queue;
    private final Backoff backoff = new Backoff();

    /** From the oldest unacknowledged batch on. Never more than the shard remembers answers for. */
    private final Deque<Sent> window = new ArrayDeque<>();

    private @Nullable Long producerId;
    private int nextSequence;

    /** All unanswered requests are on this connection: on two, a later batch could overtake an earlier one. */
    private @Nullable Connection connection;

    private int unanswered;
    private boolean recovering;
    private @Nullable Problem lastProblem;
    private boolean watched;
    private boolean failed;

    LogWriter(Streams streams, LogId log, BatchQueue queue) {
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
            sendBatches(best, producerId);
        }
    }

    @Override
    public boolean tick() {
        Batch oldest = window.isEmpty() ? queue.peek() : window.element().batch;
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
            List<Batch> unsent = queue.fail(reason);
            failWindow(reason);
            unsent.forEach(batch -> batch.fail(reason, Outcome.NOT_WRITTEN));
        }
    }

    private void failWindow(Problem reason) {
        // Once one batch is certain to be missing, the gap in the sequence keeps out all that follow it.
        boolean gap = false;
        for (Sent sent : window) {
            if (sent.acknowledgement != null) {
                sent.batch.result().complete(sent.acknowledgement);
            } else {
                gap |= !(sent.inDoubt || sent.inFlight);
                sent.batch.fail(reason, gap ? Outcome.NOT_WRITTEN : Outcome.UNKNOWN);
            }
        }
        window.clear();
    }

    private void sendBatches(Connection to, long producer) {
        if (unanswered == 0) {
            for (Sent sent : window) {
                if (sent.acknowledgement == null) {
                    send(sent, to, producer);
                }
            }
        }
        while (window.size() < Limits.MAX_BATCHES_IN_FLIGHT) {
            Batch batch = queue.take(window.isEmpty());
            if (batch == null) {
                return;
            }
            Sent sent = new Sent(batch);
            window.add(sent);
            send(sent, to, producer);
        }
    }

    private void send(Sent sent, Connection to, long producer) {
        if (!sent.stamped) {
            RecordBatch.stamp(sent.bytes, producer, nextSequence);
            nextSequence =
                    RecordBatch.nextSequence(nextSequence, sent.batch.records().count());
            sent.stamped = true;
        }
        sent.inFlight = true;
        unanswered++;
        to.request(new Message.Append(log, sent.bytes), reply -> onAnswer(sent, reply));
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

    private void onAnswer(Sent sent, Message.Reply reply) {
        if (failed) {
            return;
        }
        unanswered--;
        sent.inFlight = false;
        if (reply instanceof Message.Appended appended) {
            sent.acknowledgement = appended;
        } else {
            sent.problem = Connection.problemIn(reply);
            sent.inDoubt |= sent.problem.outcome() != Outcome.NOT_WRITTEN;
            recovering = true;
        }
        completeAcknowledged();
        if (!recovering) {
            advance();
        } else if (unanswered == 0) {
            // Only the oldest batch's problem counts: the others may have failed merely for following it.
            recover(requireNonNull(window.element().problem));
        }
    }

    /** Answers come in any order, but results are given in the order of sending. */
    private void completeAcknowledged() {
        for (Sent oldest = window.peek(); oldest != null && oldest.acknowledgement != null; oldest = window.peek()) {
            window.remove();
            lastProblem = null;
            backoff.reset();
            oldest.batch.result().complete(oldest.acknowledgement);
        }
    }

    private void recover(Problem problem) {
        streams.route(log).failed(requireNonNull(connection), problem);
        if (problem.code().retriable()) {
            retryLater(problem);
        } else if (problem.code() == ErrorCode.UNKNOWN_PRODUCER
                && window.stream().noneMatch(sent -> sent.inDoubt)) {
            // Under a new id the shard would not recognise a repeat, so this is safe only if nothing can be one.
            producerId = null;
            window.forEach(sent -> sent.stamped = false);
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
