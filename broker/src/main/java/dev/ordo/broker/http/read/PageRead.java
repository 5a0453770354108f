package dev.ordo.broker.http.read;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds a request's page, or the first of its stream. It holds memory only while it sweeps, never while it waits for
 * records or for a leader.
 */
final class PageRead {
    private static final Problem NO_NEWS = Problem.of(ErrorCode.UNAVAILABLE, "the log cannot be watched; try again");

    /** What the metrics say of a client that hung up, by nginx's convention; it is never sent. */
    static final int CLIENT_LEFT = 499;

    private final Exchange exchange;
    private final Loop loop;
    private final ReadOptions options;
    private final Deadline deadline;
    private final Function<Sweep, Future<Response>> delivery;
    private final long waitEndNanos;

    /** Whether the topic was seen alive, after which its successor of the same name is no substitute. */
    private boolean sawTopic;

    private int setbacks;
    private @Nullable Watch watch;

    /** @param delivery is given the first sweep that has records, or that is caught up once the wait is over */
    PageRead(Exchange exchange, ReadOptions options, Deadline deadline, Function<Sweep, Future<Response>> delivery) {
        this.exchange = exchange;
        this.loop = exchange.loop();
        this.options = options;
        this.deadline = deadline;
        this.delivery = delivery;
        this.waitEndNanos = System.nanoTime() + options.maxWait().toNanos();
        exchange.onAbandoned(() -> {
            if (watch != null) {
                watch.cancel();
            }
        });
    }

    Future<Response> read(Target target) {
        if (sawTopic) {
            throw Start.recreated(target);
        }
        Promise<Response> answer = Promise.promise();
        locate(target, answer);
        return answer.future();
    }

    private void locate(Target target, Promise<Response> answer) {
        options.start().locate(target, deadline).onComplete(cursor -> round(target, cursor, answer), answer::fail);
    }

    /** Rounds follow each other by callback, since a chain of futures would grow for as long as the read waits. */
    private void round(Target target, Cursor cursor, Promise<Response> answer) {
        if (exchange.isAbandoned()) {
            answer.complete(Response.empty(CLIENT_LEFT));
            return;
        }
        Future<Sweep> swept = new Sweep(loop, deadline, target, cursor, log -> true, options.newPage(target)).run();
        swept.onComplete(done -> {
            if (done.succeeded() && isAnswer(done.result())) {
                exchange.hold(done.result().memory());
                swept.compose(delivery).onComplete(answer);
            } else if (wasOvertaken(done.cause())) {
                locate(target, answer);
            } else {
                swept.compose(sweep -> awaitChange(sweep.trouble(), target, cursor))
                        .onComplete(changed -> round(target, cursor, answer), answer::fail);
            }
        });
    }

    private boolean isAnswer(Sweep sweep) {
        return !sweep.page().isEmpty() || (sweep.caughtUp() && waitMillisLeft() <= 0);
    }

    private boolean wasOvertaken(@Nullable Throwable failure) {
        return options.start() instanceof Start.Relative
                && failure instanceof ProblemException refusal
                && refusal.problem().code() == ErrorCode.OFFSET_TRIMMED;
    }

    private Future<Void> awaitChange(@Nullable Problem trouble, Target target, Cursor cursor) {
        if (trouble != null) {
            return deadline.sitOut(trouble, setbacks++);
        }
        sawTopic = true;
        if (exchange.isAbandoned()) {
            return Future.succeededFuture();
        }
        Budget.Lease place = Watch.admit(loop, target.logs());
        watch = new Watch(loop, target, cursor, log -> true, waitMillisLeft());
        return watch.ended()
                .andThen(ended -> place.close())
                .compose(hasRecords -> hasRecords || waitMillisLeft() <= 0
                        ? Future.succeededFuture()
                        : deadline.sitOut(NO_NEWS, setbacks++));
    }

    private long waitMillisLeft() {
        return TimeUnit.NANOSECONDS.toMillis(waitEndNanos - System.nanoTime());
    }
}
