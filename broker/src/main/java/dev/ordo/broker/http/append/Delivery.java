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

/**
 * Gets one write into one log, at most once, through whatever leader changes fit before the deadline.
 *
 * <p>Every attempt carries the same producer and sequence, so the log recognises a repeat. The write changes producer
 * only while it is certain that no attempt was written.
 */
final class Delivery {
    private final LogId log;
    private final ProducerPool pool;
    private final Deadline deadline;
    private Write write;
    private int failures;

    /** Once true it stays so: short of a verdict, a refusal speaks for its own attempt and not for an earlier one. */
    private boolean mayBeWritten;

    Delivery(LogId log, Write write, ProducerPool pool, Deadline deadline) {
        this.log = log;
        this.write = write;
        this.pool = pool;
        this.deadline = deadline;
    }

    /** Gives the log's answer, or a {@code Failed} whose outcome covers all the attempts. */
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
        return deadline.attempt(write.by(producer)).compose(reply -> {
            if (reply instanceof Message.Failed failed
                    && !failed.problem().code().isVerdict()) {
                return retry(producer, failed.problem());
            }
            int next = RecordBatch.nextSequence(producer.sequence(), write.sequences());
            pool.giveBack(new Producer(log, producer.id(), next), System.nanoTime());
            return Future.succeededFuture(reply);
        });
    }

    private Future<Message.Reply> retry(Producer producer, Problem problem) {
        mayBeWritten |= problem.outcome() != Outcome.NOT_WRITTEN;
        if (problem.code() == ErrorCode.UNKNOWN_PRODUCER || problem.code() == ErrorCode.OUT_OF_ORDER) {
            return replaceProducer();
        }
        return deadline.sitOut(problem, failures++).compose(rested -> sendAs(producer), lasting -> {
            // Otherwise it is dropped: the next write with this sequence could be taken for a repeat of this one.
            if (!mayBeWritten) {
                pool.giveBack(producer, System.nanoTime());
            }
            return Future.failedFuture(lasting);
        });
    }

    private Future<Message.Reply> replaceProducer() {
        Problem forgotten = Problem.of(ErrorCode.UNAVAILABLE, "the log lost track of this broker's writes");
        if (mayBeWritten) {
            return Future.failedFuture(new ProblemException(forgotten));
        }
        write = write.afresh();
        return deadline.sitOut(forgotten, failures++).compose(rested -> register());
    }

    private Message.Reply giveUp(Problem problem) {
        if (problem.code() == ErrorCode.TOPIC_NOT_FOUND) {
            pool.forget(log.topicId());
        }
        if (!mayBeWritten) {
            return new Message.Failed(problem.withOutcome(Outcome.NOT_WRITTEN));
        }
        String detail = problem.detail() + "; " + write.doubt();
        return new Message.Failed(new Problem(problem.code(), detail, Outcome.UNKNOWN, problem.fields()));
    }
}
