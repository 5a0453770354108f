package dev.ordo.broker.http.read;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Waits at the tails of some logs until one of them stirs. It keeps none of the records that wake it: a thousand
 * shards can stir at once, under any number of readers, and only a sweep has memory set aside for records.
 */
final class Watch {
    /** A leader that froze wakes nobody, so a long wait looks for itself now and then. */
    private static final int LONGEST_MILLIS = 10_000;

    private final Promise<Boolean> ended = Promise.promise();

    Watch(Loop loop, Target target, Cursor cursor) {
        this(loop, target, cursor, log -> true, LONGEST_MILLIS);
    }

    Watch(Loop loop, Target target, Cursor cursor, IntPredicate logs, long maxMillis) {
        int millis = (int) Math.min(Math.max(1, maxMillis), LONGEST_MILLIS);
        List<CompletableFuture<Message.Reply>> fetches = new ArrayList<>(target.logs());
        CompletableFuture<Boolean> stirred = new CompletableFuture<>();
        Runnable cancelTimer = loop.schedule(millis, this::cancel);
        ended.future().onComplete(done -> {
            cancelTimer.run();
            fetches.forEach(fetch -> fetch.cancel(false));
        });
        stirred.thenAccept(hasRecords -> loop.execute(() -> ended.tryComplete(hasRecords)));
        for (int log : IntStream.range(0, target.logs()).filter(logs).toArray()) {
            long offset = cursor.offset(log);
            // No bytes: a thousand long polls would each pull the same span from the leader, only to drop it.
            CompletableFuture<Message.Reply> fetch =
                    loop.logs().send(new Message.Fetch(target.log(log), offset, 0, millis, false));
            fetches.add(fetch);
            fetch.thenAccept(reply ->
                    stirred.complete(reply instanceof Message.Records records && records.nextOffset() > offset));
        }
    }

    /** Counts a reader among those that wait for that many logs, or refuses it. */
    static Budget.Lease admit(Loop loop, int logs) {
        if (loop.budgets().waits().isFull()) {
            throw new ProblemException(
                    ErrorCode.OVERLOADED, "this broker has as many waiting readers as it can hold; try again shortly");
        }
        return loop.budgets().waits().take(logs);
    }

    /** True if a log has new records. False if the time is up, a log failed, or the watch was cancelled. */
    Future<Boolean> ended() {
        return ended.future();
    }

    void cancel() {
        ended.tryComplete(false);
    }
}
