package dev.ordo.broker.stream;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.budget.Budgets;
import dev.ordo.broker.core.Logs;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Span;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The subscriptions of one stream. Each is a loop of fetches, one at a time, that runs while it has credit and the
 * socket drains.
 *
 * <p>One that is behind sets memory aside before it fetches. One at the tail cannot, since thousands may wait there
 * for hours; if its records come when there is no room, they are dropped, and it is behind.
 */
final class Subscriptions {
    private static final int MAX_SUBSCRIPTIONS = 4_096;
    private static final int FETCH_BYTES = 1 << 20;
    private static final int WAIT_MILLIS = 30_000;

    private static final class Subscription {
        final int id;
        final LogId log;
        final Budget.Lease slot;
        long offset;
        long credit;
        boolean behind = true;
        boolean ended;

        /** The first fetch is a fresh one, or a deposed leader could serve records whose trim was acknowledged. */
        boolean started;

        /** The fetch under way, or the memory that it waits for. */
        @Nullable
        CompletableFuture<?> pending;

        Subscription(int id, LogId log, long offset, Budget.Lease slot) {
            this.id = id;
            this.log = log;
            this.offset = offset;
            this.slot = slot;
        }
    }

    private final Logs logs;
    private final Budgets budgets;
    private final Outflow outflow;
    private final LeaderHints hints;
    private final Executor loop;
    private final Map<Integer, Subscription> byId = new HashMap<>();

    /** Those with credit and no fetch, in the order of their turns. */
    private final Set<Subscription> due = new LinkedHashSet<>();

    private long reservedBytes;

    Subscriptions(Logs logs, Budgets budgets, Outflow outflow, LeaderHints hints, Executor loop) {
        this.logs = logs;
        this.budgets = budgets;
        this.outflow = outflow;
        this.hints = hints;
        this.loop = loop;
    }

    void subscribe(int id, Message.Subscribe request) {
        if (byId.containsKey(id)) {
            throw ProblemException.invalid("subscription " + id + " is open already; give each an id of its own");
        }
        if (byId.size() >= MAX_SUBSCRIPTIONS || budgets.waits().isFull()) {
            String detail = "this stream or broker has as many subscriptions as it can hold; close some";
            outflow.send(id, new Message.Failed(Problem.of(ErrorCode.OVERLOADED, detail)));
            return;
        }
        byId.put(
                id,
                new Subscription(
                        id, request.log(), request.offset(), budgets.waits().take(1)));
        credit(id, request.credit());
    }

    /** An unknown id is no error: the subscription may have failed while the frame was on its way. */
    void credit(int id, int bytes) {
        Subscription subscription = byId.get(id);
        if (subscription != null) {
            subscription.credit += bytes;
            resume(subscription);
        }
    }

    void unsubscribe(int id) {
        Subscription subscription = byId.remove(id);
        if (subscription != null) {
            subscription.ended = true;
            subscription.slot.close();
            due.remove(subscription);
            if (subscription.pending != null) {
                subscription.pending.cancel(false);
            }
        }
    }

    void close() {
        List.copyOf(byId.keySet()).forEach(this::unsubscribe);
    }

    /** Starts fetches while the stream's window has room. */
    void pump() {
        while (!due.isEmpty() && reservedBytes + outflow.unsentBytes() < Outflow.WINDOW_BYTES) {
            Subscription next = due.iterator().next();
            due.remove(next);
            if (next.behind) {
                reserveAndFetch(next);
            } else {
                fetch(next, null);
            }
        }
    }

    private void resume(Subscription subscription) {
        if (!subscription.ended && subscription.pending == null && subscription.credit > 0) {
            due.add(subscription);
        }
        pump();
    }

    private void reserveAndFetch(Subscription subscription) {
        reservedBytes += FETCH_BYTES;
        CompletableFuture<Budget.Lease> grant = budgets.reads().whenRoom(FETCH_BYTES);
        subscription.pending = grant;
        if (grant.isDone()) {
            fetch(subscription, grant.join());
            return;
        }
        grant.whenCompleteAsync(
                (lease, cancelled) -> {
                    if (!subscription.ended) {
                        fetch(subscription, lease);
                        return;
                    }
                    if (lease != null) {
                        lease.close();
                    }
                    reservedBytes -= FETCH_BYTES;
                    pump();
                },
                loop);
    }

    private void fetch(Subscription subscription, Budget.@Nullable Lease reserved) {
        hints.onUse(subscription.log);
        int maxBytes = (int) Math.max(1, Math.min(subscription.credit, FETCH_BYTES));
        CompletableFuture<Message.Reply> fetch = logs.send(new Message.Fetch(
                subscription.log,
                subscription.offset,
                maxBytes,
                reserved == null ? WAIT_MILLIS : 0,
                !subscription.started));
        subscription.started = true;
        subscription.pending = fetch;
        fetch.whenCompleteAsync(
                (reply, cancelled) -> {
                    subscription.pending = null;
                    if (!subscription.ended) {
                        deliver(subscription, reply, reserved != null || outflow.hasRoom());
                    }
                    if (reserved != null) {
                        reserved.close();
                        reservedBytes -= FETCH_BYTES;
                    }
                    resume(subscription);
                },
                loop);
    }

    private void deliver(Subscription subscription, Message.Reply reply, boolean hasRoom) {
        if (!(reply instanceof Message.Records records)) {
            unsubscribe(subscription.id);
            outflow.send(subscription.id, reply);
            return;
        }
        List<Span> spans = records.spans();
        if (hasRoom && !spans.isEmpty()) {
            subscription.offset = spans.get(spans.size() - 1).nextOffset();
            subscription.credit -= records.batchBytes();
            outflow.send(subscription.id, records);
        }
        subscription.behind = subscription.offset < records.nextOffset();
    }
}
