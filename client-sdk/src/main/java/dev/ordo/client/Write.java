package dev.ordo.client;

import dev.ordo.client.transport.Deadline;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import java.util.concurrent.CompletableFuture;

/**
 * A request that takes a place in a producer's sequence, so that its log carries it out once however often it is sent.
 *
 * @param <R> the answer to it
 */
abstract class Write<R extends Message.Reply> {
    private final Class<R> answerType;
    private final Deadline deadline;
    private final CompletableFuture<R> result = new CompletableFuture<>();
    private volatile boolean sealed;

    Write(Class<R> answerType, Deadline deadline) {
        this.answerType = answerType;
        this.deadline = deadline;
    }

    /** Is called once, on the event loop, after it was sealed. It may be stamped when the future has completed. */
    CompletableFuture<?> prepare() {
        return CompletableFuture.completedFuture(null);
    }

    abstract Message.LogRequest stamp(LogId log, long producerId, int sequence);

    /** About how large it is, once it is sealed. */
    int bytes() {
        return 0;
    }

    /** How far it moves its producer's sequence. */
    abstract int sequences();

    /** Whether later writes go on after the log has turned this one down. */
    abstract boolean isIndependent();

    final Deadline deadline() {
        return deadline;
    }

    /** Completes on the event loop, so no application may see it. It fails with a problem that has an outcome. */
    final CompletableFuture<R> result() {
        return result;
    }

    final boolean isAnsweredBy(Message.Reply reply) {
        return answerType.isInstance(reply);
    }

    final void succeed(Message.Reply answer) {
        result.complete(answerType.cast(answer));
    }

    final void fail(Problem problem, Outcome outcome) {
        result.completeExceptionally(new ProblemException(problem.withOutcome(outcome)));
    }

    /** Says that nothing more will be added to it. */
    final void seal() {
        sealed = true;
    }

    final boolean isSealed() {
        return sealed;
    }
}
