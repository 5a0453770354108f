package dev.ordo.broker.http.append;

import dev.ordo.broker.http.append.ProducerPool.Producer;
import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RecordBatch;
import io.vertx.core.Future;
import java.nio.ByteBuffer;

/**
 * Gets one batch into one log, at most once, through whatever leader changes fit before the deadline.
 *
 * <p>Every attempt carries the same producer and sequence, so the log recognises a repeat. The batch changes producer
 * only while it is certain that no attempt was written.
 */
final class Delivery {
    private final LogId log;
    private final ProducerPool pool;
    private final Deadline deadline;
    private ByteBuffer batch;
    private int failures;

    /** Once true it stays so: a later refusal speaks for its own attempt, not for the one that got no clear answer. */
    private boolean mayBeWritten;

    Delivery(LogId log, ByteBuffer batch, ProducerPool pool, Deadline deadline) {
        this.log = log;
        this.batch = batch;
        this.pool = pool;
        this.deadline = deadline;
    }

    /** Gives {@code Appended}, or a {@code Failed} whose outcome covers all the attempts. */
    Future<Message.Reply> start() {
        Producer free = pool.borrow(log, System.nanoTime());
        return (free == null ? register() : sendAs(free))
                .recover(failure -> failure instanceof ProblemException refusal
                        ? Future.succeededFuture(giveUp(refusal.problem()))
                        : Future.failedFuture(failure));
    }

    private Future<Message.Reply> register() {
        return deadline.insist(new Message.Register(log), Message.Registered.class)
                .compose(registered -> sendAs(new Producer(log, registered.producerId(), 0)));
    }

    private Future<Message.Reply> sendAs(Producer producer) {
        RecordBatch.stamp(batch, producer.id(), producer.sequence());
        return attempt(producer);
    }

    private Future<Message.Reply> attempt(Producer producer) {
        return deadline.attempt(new Message.Append(log, batch.duplicate())).compose(reply -> {
            if (reply instanceof Message.Failed failed) {
                return retry(producer, failed.problem());
            }
            int next = RecordBatch.nextSequence(producer.sequence(), RecordBatch.count(batch, 0));
            pool.giveBack(new Producer(log, producer.id(), next), System.nanoTime());
            return Future.succeededFuture(reply);
        });
    }

    private Future<Message.Reply> retry(Producer producer, Problem problem) {
        mayBeWritten |= problem.outcome() != Outcome.NOT_WRITTEN;
        if (problem.code() == ErrorCode.UNKNOWN_PRODUCER || problem.code() == ErrorCode.OUT_OF_ORDER) {
            return replaceProducer();
        }
        return deadline.sitOut(problem, failures++).compose(rested -> attempt(producer), lasting -> {
            // Otherwise it is dropped: the next batch with this sequence could be taken for a repeat of this one.
            if (!mayBeWritten) {
                pool.giveBack(producer, System.nanoTime());
            }
            return Future.failedFuture(lasting);
        });
    }

    private Future<Message.Reply> replaceProducer() {
        Problem forgotten = Problem.of(ErrorCode.UNAVAILABLE, "the log lost track of this broker's appends");
        if (mayBeWritten) {
            return Future.failedFuture(new ProblemException(forgotten));
        }
        // Raft may still be sending the refused bytes to a slow replica, so they must not be stamped over.
        batch = ByteBuffer.allocate(batch.remaining()).put(batch.duplicate()).flip();
        return deadline.sitOut(forgotten, failures++).compose(rested -> register());
    }

    private Message.Reply giveUp(Problem problem) {
        if (problem.code() == ErrorCode.TOPIC_NOT_FOUND) {
            pool.forget(log.topicId());
        }
        if (!mayBeWritten) {
            return new Message.Failed(problem.withOutcome(Outcome.NOT_WRITTEN));
        }
        String detail = problem.detail() + "; the records may have been written, so sending them again may repeat them";
        return new Message.Failed(new Problem(problem.code(), detail, Outcome.UNKNOWN, problem.fields()));
    }
}
