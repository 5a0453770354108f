package dev.ordo.broker.group;

import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Membership;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Message.Renewed.Standing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The renewals that wait for news, one for each member at most. */
final class WaitingMembers {
    private record Waiter(GroupCall.Renew call, long endNanos, CompletableFuture<Message.Reply> reply) {}

    private final GroupTable table;
    private final Map<Membership, Waiter> waiters = new HashMap<>();
    private Message.@Nullable Failed refusal;

    WaitingMembers(GroupTable table) {
        this.table = table;
    }

    CompletableFuture<Message.Reply> add(GroupCall.Renew call, long nowNanos) {
        if (refusal != null) {
            return CompletableFuture.completedFuture(refusal);
        }
        long nanos = TimeUnit.MILLISECONDS.toNanos(Math.min(call.waitMillis(), GroupCall.MAX_WAIT_MILLIS));
        Waiter waiter = new Waiter(call, nowNanos + nanos, new CompletableFuture<>());
        Waiter earlier = waiters.remove(call.who());
        if (nanos > 0 && standing(waiter) == Standing.SETTLED) {
            waiters.put(call.who(), waiter);
        } else {
            answer(waiter);
        }
        if (earlier != null) {
            answer(earlier);
        }
        return waiter.reply;
    }

    void changed(String group) {
        answerIf(waiter -> waiter.call.who().group().equals(group) && standing(waiter) != Standing.SETTLED);
    }

    void tick(long nowNanos) {
        answerIf(waiter -> nowNanos - waiter.endNanos >= 0);
    }

    /** And any that come later, since nothing would end their wait. */
    void refuseAll(Message.Failed refusal) {
        this.refusal = refusal;
        List<Waiter> all = List.copyOf(waiters.values());
        waiters.clear();
        all.forEach(waiter -> waiter.reply.complete(refusal));
    }

    private void answerIf(Predicate<Waiter> due) {
        for (Waiter waiter : waiters.values().stream().filter(due).toList()) {
            waiters.remove(waiter.call.who());
            answer(waiter);
        }
    }

    private void answer(Waiter waiter) {
        waiter.reply.complete(new Message.Renewed(standing(waiter)));
    }

    private Standing standing(Waiter waiter) {
        Membership who = waiter.call.who();
        return table.groupOrEmpty(who.group()).standing(who, waiter.call.generation());
    }
}
