package dev.ordo.broker.http.exchange;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The time by which a request is answered. All its waiting goes through here, and comes back on its event loop. */
public final class Deadline {
    private static final long FIRST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 200;
    private static final Problem NO_ANSWER = Problem.of(
            ErrorCode.TIMEOUT, "the cluster did not answer in time; see /v1/cluster for its health, and try again");

    private final Loop loop;
    private final long endNanos;

    public Deadline(Loop loop) {
        this(loop, Duration.ZERO);
    }

    public Deadline(Loop loop, Duration extension) {
        this.loop = loop;
        this.endNanos = System.nanoTime() + loop.timeouts().answer().toNanos() + extension.toNanos();
    }

    /** Whether it is the sort of trouble that a leader change or a burst causes, and that is worth sitting out. */
    public static boolean passes(Problem problem) {
        return switch (problem.code()) {
            case UNAVAILABLE, TIMEOUT -> true;
            // A stated limit, as on idempotency keys, stays reached for longer than a request can be held.
            case OVERLOADED -> !problem.fields().containsKey("limit");
            default -> false;
        };
    }

    /** The future's result, or a {@code timeout}. */
    public <T> Future<T> await(CompletableFuture<T> future) {
        if (future.isDone() && !future.isCompletedExceptionally()) {
            return Future.succeededFuture(future.join());
        }
        Promise<T> result = Promise.promise();
        relay(future, result, millisLeft(), () -> result.tryFail(new ProblemException(NO_ANSWER)));
        return result.future();
    }

    /** Asks a log once. Silence becomes a {@code Failed} that names no outcome. */
    public Future<Message.Reply> attempt(Message.LogRequest request) {
        if (millisLeft() <= 0) {
            return Future.succeededFuture(new Message.Failed(NO_ANSWER.withOutcome(Outcome.NOT_WRITTEN)));
        }
        Promise<Message.Reply> result = Promise.promise();
        CompletableFuture<Message.Reply> reply = loop.logs().send(request);
        relay(reply, result, Math.min(millisLeft(), loop.timeouts().attempt().toMillis()), () -> {
            result.tryComplete(new Message.Failed(NO_ANSWER));
            if (request instanceof Message.Fetch) {
                reply.cancel(false);
            }
        });
        return result.future();
    }

    /** Asks until the log answers, or the trouble is lasting. Only for requests that do no harm when repeated. */
    public <T extends Message.Reply> Future<T> insist(Message.LogRequest request, Class<T> type) {
        return insist(request, type, 0);
    }

    private <T extends Message.Reply> Future<T> insist(Message.LogRequest request, Class<T> type, int failures) {
        return attempt(request)
                .compose(reply -> reply instanceof Message.Failed failed
                        ? sitOut(failed.problem(), failures).compose(ignored -> insist(request, type, failures + 1))
                        : Future.succeededFuture(type.cast(reply)));
    }

    /** The same for a change. An attempt with no clear answer may take effect whatever later ones are told. */
    public <T extends Message.Reply> Future<T> insistOnChange(Message.LogRequest request, Class<T> type) {
        return insistOnChange(request, type, 0, Outcome.NOT_WRITTEN);
    }

    private <T extends Message.Reply> Future<T> insistOnChange(
            Message.LogRequest request, Class<T> type, int failures, Outcome soFar) {
        return attempt(request).compose(reply -> {
            if (!(reply instanceof Message.Failed failed)) {
                return Future.succeededFuture(type.cast(reply));
            }
            Outcome before = failed.problem().code().endsDoubt() ? Outcome.NOT_WRITTEN : soFar;
            Outcome outcome = failed.problem().outcome() == Outcome.NOT_WRITTEN ? before : Outcome.UNKNOWN;
            return sitOut(failed.problem().withOutcome(outcome), failures)
                    .compose(rested -> insistOnChange(request, type, failures + 1, outcome));
        });
    }

    /** Pauses before another attempt, or fails with the problem if it will not pass or the time is up. */
    public Future<Void> sitOut(Problem problem, int earlierFailures) {
        long longest = Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(earlierFailures, 10));
        long pause = ThreadLocalRandom.current().nextLong(longest / 2, longest + 1);
        // An attempt with no time left for its reply would turn a clear refusal into an unknown outcome.
        if (!passes(problem) || millisLeft() < pause + LONGEST_PAUSE_MILLIS) {
            return Future.failedFuture(new ProblemException(problem));
        }
        Promise<Void> rested = Promise.promise();
        loop.schedule(pause, rested::complete);
        return rested.future();
    }

    /** Always by way of a later turn, so that a chain of replies that are ready at once cannot overflow the stack. */
    private <T> void relay(CompletableFuture<T> from, Promise<T> to, long millis, Runnable onSilence) {
        Runnable cancelTimer = loop.schedule(millis, onSilence);
        from.whenComplete((T value, @Nullable Throwable failure) -> loop.execute(() -> {
            cancelTimer.run();
            if (failure == null) {
                to.tryComplete(value);
            } else {
                to.tryFail(failure instanceof CompletionException ? failure.getCause() : failure);
            }
        }));
    }

    private long millisLeft() {
        return TimeUnit.NANOSECONDS.toMillis(endNanos - System.nanoTime());
    }
}
