package dev.ordo.client;

import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Calls to the coordinator of one topic's groups. Each is retried until the deadline, and completes on the event loop. */
record CoordinatorLink(Streams streams, UUID topicId) {
    <R extends Message.Reply> CompletableFuture<R> ask(GroupCall call, Class<R> replyType) {
        return streams.ask(new Message.Coordinate(topicId, call), replyType);
    }

    /** A repeat of a call that took effect succeeds, so a refusal shows that no attempt did. */
    <R extends Message.Reply> CompletableFuture<R> change(GroupCall call, Class<R> replyType) {
        return ask(call, replyType).exceptionally(failure -> {
            Problem problem = Failures.problemIn(failure);
            throw new ProblemException(problem.withOutcome(
                    problem.code().status() >= 500 || problem.code().retriable()
                            ? Outcome.UNKNOWN
                            : Outcome.NOT_WRITTEN));
        });
    }
}
