package dev.ordo.broker.http.exchange;

import dev.ordo.broker.budget.Budgets;
import dev.ordo.broker.core.Logs;
import dev.ordo.broker.core.Topics;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.util.concurrent.Callable;

/** One event loop of the front end, and what the requests on it work with. */
public record Loop(
        Context context, WorkerExecutor workers, Logs logs, Topics topics, Budgets budgets, Timeouts timeouts) {
    /** JSON of this size takes about half a millisecond, and less would not repay two hand-offs. */
    private static final int MAX_INLINE_BYTES = 128 << 10;

    /** Does work on so many bytes here, or on a worker if it would hold up the loop, which may carry Raft's traffic. */
    public <T> Future<T> compute(long bytes, Callable<T> work) {
        if (bytes > MAX_INLINE_BYTES) {
            return workers.executeBlocking(work, false);
        }
        try {
            return Future.succeededFuture(work.call());
        } catch (Exception e) {
            return Future.failedFuture(e);
        }
    }

    /** Runs the task on the loop in a later turn. For any thread. */
    public void execute(Runnable task) {
        context.runOnContext(ignored -> task.run());
    }

    /** Runs the task on the loop after a delay, unless the returned action is run first. */
    public Runnable schedule(long millis, Runnable task) {
        long timer = context.owner().setTimer(Math.max(1, millis), ignored -> task.run());
        return () -> context.owner().cancelTimer(timer);
    }
}
