package dev.ordo.client;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.TopicDescription;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns the problems of one producer, reader or call into exceptions. It may block, so it is not for the event loop. */
final class Failures {
    private final Session session;
    private final TopicDescription topic;
    private @Nullable Boolean recreated;

    Failures(Session session, TopicDescription topic) {
        this.session = session;
        this.topic = topic;
    }

    static Problem recreated(TopicDescription topic) {
        return Problem.of(
                ErrorCode.TOPIC_RECREATED,
                "topic '%s' was deleted and created again; open it anew".formatted(topic.name()));
    }

    /** Keeps the thread's interrupt for its caller to see. */
    static Problem interrupted() {
        Thread.currentThread().interrupt();
        return Problem.of(ErrorCode.TIMEOUT, "the thread was interrupted while it waited for the cluster");
    }

    /** The problem behind a future of the event loop that failed. */
    static Problem problemIn(Throwable failure) {
        Throwable cause = failure instanceof ProblemException ? failure : failure.getCause();
        if (cause instanceof ProblemException expected) {
            return expected.problem();
        }
        throw new IllegalStateException(failure);
    }

    /** A stream knows topics by id alone, so it cannot tell that the name has gone to a new one. */
    OrdoException explain(Problem problem) {
        if (problem.code() != ErrorCode.TOPIC_NOT_FOUND) {
            return OrdoException.of(problem);
        }
        Problem named = wasRecreated()
                ? recreated(topic)
                : Problem.of(ErrorCode.TOPIC_NOT_FOUND, "topic '%s' was deleted".formatted(topic.name()));
        return OrdoException.of(problem.outcome() == null ? named : named.withOutcome(problem.outcome()));
    }

    /** Waits for a read. The event loop ends each by its deadline. */
    <T> T await(CompletableFuture<T> read) {
        return await(read, problem -> problem);
    }

    /** Waits for a write, which goes on if the thread is interrupted. */
    <T> T awaitWrite(CompletableFuture<T> write) {
        return await(write, problem -> problem.withOutcome(Outcome.UNKNOWN));
    }

    private <T> T await(CompletableFuture<T> answer, UnaryOperator<Problem> onInterrupt) {
        try {
            return answer.get();
        } catch (InterruptedException e) {
            throw explain(onInterrupt.apply(interrupted()));
        } catch (ExecutionException e) {
            throw explain(problemIn(e));
        }
    }

    /** Asks once, however many shards fail. */
    private synchronized boolean wasRecreated() {
        if (recreated == null) {
            recreated = session.wasRecreated(topic);
        }
        return recreated;
    }
}
