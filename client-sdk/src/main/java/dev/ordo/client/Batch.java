package dev.ordo.client;

import dev.ordo.client.transport.Deadline;
import dev.ordo.protocol.BatchBuilder;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import java.util.concurrent.CompletableFuture;

/** Records that travel to one log together. Senders fill it under their queue's lock until it is sealed. */
final class Batch {
    private final BatchBuilder records;
    private final Deadline deadline;
    private final CompletableFuture<Message.Appended> result = new CompletableFuture<>();
    private volatile boolean sealed;

    Batch(BatchBuilder records, Deadline deadline) {
        this.records = records;
        this.deadline = deadline;
    }

    /** @throws InvalidRequest if the event or the batch would be too large, which leaves the builder as it was */
    static void encode(Event event, BatchBuilder records) {
        try {
            records.append(event.key(), event.value(), event.headers());
        } catch (ProblemException e) {
            throw OrdoException.of(e.problem().withOutcome(Outcome.NOT_WRITTEN));
        }
    }

    BatchBuilder records() {
        return records;
    }

    Deadline deadline() {
        return deadline;
    }

    /** Completes on the event loop, so no application may see it. It fails with a problem that has an outcome. */
    CompletableFuture<Message.Appended> result() {
        return result;
    }

    void fail(Problem problem, Outcome outcome) {
        result.completeExceptionally(new ProblemException(problem.withOutcome(outcome)));
    }

    void seal() {
        sealed = true;
    }

    boolean isSealed() {
        return sealed;
    }
}
