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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One request for a page. It holds memory only while it sweeps, never while it waits for records or for a leader. */
final class PageRead {
    /** A leader that froze wakes nobody, so a long wait looks for itself now and then. */
    private static final int LONGEST_WATCH_MILLIS = 10_000;

    private static final Problem NO_NEWS = Problem.of(ErrorCode.UNAVAILABLE, "the log cannot be watched; try again");
    private static final Problem NO_MEMORY =
            Problem.of(ErrorCode.OVERLOADED, "this broker serves as many readers as it can; try again shortly");

    /** What the metrics say of a client that hung up, by nginx's convention; it is never sent. */
    private static final int CLIENT_LEFT = 499;

    private final Exchange exchange;
    private final Loop loop;
    private final ReadOptions options;
    private final Deadline deadline;
    private final long waitEndNanos;

    /** Whether the topic was seen alive, after which its successor of the same name is no substitute. */
    private boolean sawTopic;

    private int setbacks;
    private @Nullable Watch watch;

    PageRead(Exchange exchange, ReadOptions options, Deadline deadline) {
        this.exchange = exchange;
        this.loop = exchange.loop();
        this.options = options;
        this.deadline = deadline;
        this.waitEndNanos = System.nanoTime() + options.maxWait().toNanos();
        exchange.request().response().closeHandler(ignored -> {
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
        options.start().locate(target, deadline).onComplete(cursor -> round(target, cursor, answer), answer::fail);
        return answer.future();
    }

    /** Rounds follow each other by callback, since a chain of futures would grow for as long as the read waits. */
    private void round(Target target, Cursor cursor, Promise<Response> answer) {
        if (exchange.request().response().closed()) {
            answer.complete(Response.empty(CLIENT_LEFT));
            return;
        }
        reserveMemory()
                .compose(lease -> sweep(target, cursor, lease))
                .compose(sweep -> isAnswer(sweep)
                        ? Future.succeededFuture(answer.tryComplete(sweep.page().finish(cursor, sweep.caughtUp())))
                        : awaitChange(sweep.trouble(), target, cursor).map(false))
                .onComplete(
                        answered -> {
                            if (!answered) {
                                round(target, cursor, answer);
                            }
                        },
                        answer::fail);
    }

    private Future<Budget.Lease> reserveMemory() {
        CompletableFuture<Budget.Lease> grant =
                loop.budgets().reads().whenRoom((long) options.maxBytes() + Sweep.FETCH_BYTES);
        return deadline.await(grant).recover(late -> {
            if (!grant.cancel(false)) {
                grant.thenAccept(Budget.Lease::close);
            }
            return Future.failedFuture(new ProblemException(NO_MEMORY));
        });
    }

    private Future<Sweep> sweep(Target target, Cursor cursor, Budget.Lease lease) {
        return Future.succeededFuture(new Page(target, options))
                .compose(page -> new Sweep(loop, deadline, target, cursor, page).run())
                .andThen(swept -> {
                    if (swept.succeeded() && !swept.result().page().isEmpty()) {
                        exchange.hold(lease).resize(swept.result().page().heapBytes());
                    } else {
                        lease.close();
                    }
                });
    }

    private boolean isAnswer(Sweep sweep) {
        return !sweep.page().isEmpty() || (sweep.caughtUp() && waitMillisLeft() <= 0);
    }

    private Future<Void> awaitChange(@Nullable Problem trouble, Target target, Cursor cursor) {
        if (trouble != null) {
            return deadline.sitOut(trouble, setbacks++);
        }
        sawTopic = true;
        if (exchange.request().response().closed()) {
            return Future.succeededFuture();
        }
        watch = new Watch(loop, target, cursor, (int) Math.min(Math.max(1, waitMillisLeft()), LONGEST_WATCH_MILLIS));
        return watch.ended()
                .compose(hasRecords -> hasRecords || waitMillisLeft() <= 0
                        ? Future.succeededFuture()
                        : deadline.sitOut(NO_NEWS, setbacks++));
    }

    private long waitMillisLeft() {
        return TimeUnit.NANOSECONDS.toMillis(waitEndNanos - System.nanoTime());
    }
}
