package dev.ordo.broker.group;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Membership;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.ResetTo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One unbroken stretch in which a replica leads, and serves members. Only what changes the table goes to the log; the rest
 * is answered from memory, so the caller must first have confirmed that this replica still leads.
 */
final class Tenure {
    private static final Message.Failed REMOVED_MEANWHILE =
            Refusals.notWritten(ErrorCode.UNAVAILABLE, "the member's last lease ended as it joined again; try again");

    private final GroupTable table;
    private final Proposals proposals;
    private final Shards shards;
    private final LongSupplier nanoClock;
    private final Leases leases = new Leases();
    private final WaitingMembers waiting;
    private final CompletableFuture<Boolean> begun;

    Tenure(GroupTable table, Proposals proposals, Shards shards, LongSupplier nanoClock) {
        this.table = table;
        this.proposals = proposals;
        this.shards = shards;
        this.nanoClock = nanoClock;
        waiting = new WaitingMembers(table);
        // An earlier tenure's end of a lease may still be on its way, and would undo a renewal made meanwhile.
        begun = proposals.submit(new Step.Begin()).thenApply(Message.Done.class::isInstance);
    }

    /** Completes with whether it may serve. */
    CompletableFuture<Boolean> begun() {
        return begun;
    }

    boolean isBroken() {
        return proposals.isBroken();
    }

    CompletableFuture<Message.Reply> sync(GroupCall.Sync call) {
        Membership who = call.who();
        boolean needsTails;
        synchronized (table) {
            Group group = table.groupOrEmpty(who.group());
            if (group.member(who) == null
                    && call.poll() != null
                    && call.poll().stage() != GroupCall.Poll.Stage.OPENING) {
                throw new ProblemException(
                        ErrorCode.LEASE_LOST,
                        "member '%s' left during this poll; poll again to join".formatted(who.member()));
            }
            needsTails = call.terms().fromLatest() && group.needsTails(call.generation() == 0);
            if (group.member(who) != null
                    && renew(call)
                    && group.isInSync(who, call.terms().lease())
                    && !needsTails) {
                return assignment(call);
            }
        }
        return needsTails
                ? shards.locate(ResetTo.latest()).thenCompose(tails -> syncInLog(call, List.copyOf(tails.values())))
                : syncInLog(call, null);
    }

    CompletableFuture<Message.Reply> renew(GroupCall.Renew call) {
        synchronized (table) {
            long now = nanoClock.getAsLong();
            Group.Member member = table.groupOrEmpty(call.who().group()).member(call.who());
            return member != null && leases.renew(call.who(), member.lease(), call.poll(), now)
                    ? waiting.add(call, now)
                    : completedFuture(new Message.Renewed(Message.Renewed.Standing.LOST));
        }
    }

    CompletableFuture<Message.Reply> commit(GroupCall.Commit call) {
        call.offsets().keySet().forEach(shards::requireExists);
        if (call.offsets().values().stream().anyMatch(offset -> offset < 0)) {
            throw ProblemException.invalid("a committed offset cannot be negative");
        }
        synchronized (table) {
            if (!table.groupOrEmpty(call.who().group()).isAdvancedBy(call)) {
                return completedFuture(new Message.Done());
            }
        }
        return proposals.submit(new Step.Commit(call));
    }

    CompletableFuture<Message.Reply> leave(GroupCall.Leave call) {
        return change(call.group(), new Step.Leave(call));
    }

    CompletableFuture<Message.Reply> change(String group, Step step) {
        return proposals.submit(step).thenApply(reply -> {
            synchronized (table) {
                waiting.changed(group);
            }
            return reply;
        });
    }

    /** Ends the leases and the waits whose time is up. */
    void tick() {
        if (!begun.getNow(false)) {
            return;
        }
        List<Membership> ended;
        synchronized (table) {
            long now = nanoClock.getAsLong();
            waiting.tick(now);
            ended = leases.end(table.groups(), now);
        }
        for (Membership who : ended) {
            leave(GroupCall.Leave.of(who)).thenRun(() -> {
                synchronized (table) {
                    leases.forget(who);
                }
            });
        }
    }

    void end(Message.Failed refusal) {
        proposals.stop();
        synchronized (table) {
            waiting.refuseAll(refusal);
        }
    }

    private CompletableFuture<Message.Reply> syncInLog(GroupCall.Sync call, @Nullable List<Long> tails) {
        Step step = new Step.Sync(call.who(), call.generation() == 0, call.terms(), tails);
        return change(call.who().group(), step).thenCompose(reply -> {
            if (reply instanceof Message.Failed) {
                return completedFuture(reply);
            }
            synchronized (table) {
                boolean isMember = table.groupOrEmpty(call.who().group()).member(call.who()) != null;
                return isMember && renew(call) ? assignment(call) : completedFuture(REMOVED_MEANWHILE);
            }
        });
    }

    private boolean renew(GroupCall.Sync call) {
        return leases.renew(call.who(), call.terms().lease(), call.poll(), nanoClock.getAsLong());
    }

    private CompletableFuture<Message.Reply> assignment(GroupCall.Sync call) {
        Group group = table.groupOrEmpty(call.who().group());
        long generation = requireNonNull(group.member(call.who())).generation();
        List<Integer> owned = new ArrayList<>();
        List<Integer> uncommitted = new ArrayList<>();
        Map<Integer, Long> starts = new HashMap<>();
        List<Claim> claims = group.claims();
        for (int shard = 0; shard < claims.size(); shard++) {
            if (claims.get(shard).isOwnedBy(call.who().member())) {
                owned.add(shard);
                if (claims.get(shard).grant() > call.generation()) {
                    Long start = group.startOf(shard, call.terms().fromLatest());
                    if (start == null) {
                        uncommitted.add(shard);
                    } else {
                        starts.put(shard, start);
                    }
                }
            }
        }
        return shards.locate(ResetTo.earliest(), uncommitted).thenApply(firstRecords -> {
            starts.putAll(firstRecords);
            return new Message.Assigned(generation, owned, starts);
        });
    }
}
