package dev.ordo.client.transport;

import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A request that can simply be asked again until it is answered or its deadline passes. */
final class Query<R extends Message.Reply> implements Activity {
    private final Streams streams;
    private final Message.LogRequest request;
    private final Class<R> replyType;
    private final boolean isChange;
    private final Deadline deadline;
    private final CompletableFuture<R> result = new CompletableFuture<>();
    private final Backoff backoff = new Backoff();
    private @Nullable Problem lastProblem;
    private boolean inFlight;
    private boolean inDoubt;

    Query(Streams streams, Message.LogRequest request, Class<R> replyType, boolean isChange, Deadline deadline) {
        this.streams = streams;
        this.request = request;
        this.replyType = replyType;
        this.isChange = isChange;
        this.deadline = deadline;
    }

    CompletableFuture<R> result() {
        return result;
    }

    void start() {
        streams.watch(this);
        attempt();
    }

    @Override
    public boolean tick() {
        if (!result.isDone() && deadline.hasPassed()) {
            abandon(deadline.missed(lastProblem));
        }
        return !result.isDone();
    }

    @Override
    public void abandon(Problem reason) {
        boolean unknown = (inFlight || inDoubt) && !reason.code().endsDoubt();
        Outcome ofChange = unknown ? Outcome.UNKNOWN : Outcome.NOT_WRITTEN;
        Outcome outcome = isChange ? ofChange : null;
        result.completeExceptionally(
                new ProblemException(new Problem(reason.code(), reason.detail(), outcome, reason.fields())));
    }

    private void attempt() {
        if (result.isDone()) {
            return;
        }
        Route route = streams.route(request.log());
        Connection connection = route.pick();
        if (connection == null) {
            retry(route.whyNone());
            return;
        }
        inFlight = true;
        connection.request(request, reply -> {
            inFlight = false;
            if (replyType.isInstance(reply)) {
                result.complete(replyType.cast(reply));
            } else {
                Problem problem = Connection.problemIn(reply);
                inDoubt |= problem.outcome() != Outcome.NOT_WRITTEN;
                route.failed(connection, problem);
                retry(problem);
            }
        });
    }

    private void retry(Problem problem) {
        lastProblem = problem;
        if (problem.code().retriable()) {
            streams.later(backoff.nextMillis(), this::attempt);
        } else {
            abandon(problem);
        }
    }
}
