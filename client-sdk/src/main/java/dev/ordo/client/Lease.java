package dev.ordo.client;

import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Membership;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Message.Renewed.Standing;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps a consumer's lease from the event loop, while the application works. Each renewal waits at the coordinator, so a
 * change in the group is heard of at once, and a poll needs no round trip while there is none.
 */
final class Lease {
    private static final int LEAVE_PATIENCE_SECONDS = 5;

    private final CoordinatorLink coordinator;
    private final Membership who;
    private final GroupCall.Terms terms;
    private final long maxAwayNanos;
    private final int waitMillis;

    /** Counted from when a renewal was sent, so it passes no later than the coordinator's does. */
    private volatile long endNanos = System.nanoTime();

    private volatile long lastPollNanos = System.nanoTime();
    private volatile boolean syncDue;
    private volatile boolean released;
    private final AtomicInteger leaves = new AtomicInteger();

    /** Stands for the assignment that is being renewed. */
    private volatile Object round = new Object();

    /** The last sync or leave. The next waits for it, so that neither can overtake and undo the other. */
    private CompletableFuture<?> lastChange = CompletableFuture.completedFuture(null);

    Lease(CoordinatorLink coordinator, Membership who, GroupCall.Terms terms, Duration maxAway) {
        this.coordinator = coordinator;
        this.who = who;
        this.terms = terms;
        maxAwayNanos = maxAway.toNanos();
        waitMillis = (int) Math.min(terms.lease().toMillis() / 4, GroupCall.MAX_WAIT_MILLIS);
    }

    /** Notes that the application is polling, and returns whether the shards that it has are surely still its own to read. */
    boolean poll() {
        long now = System.nanoTime();
        lastPollNanos = now;
        return !syncDue && now - endNanos < 0;
    }

    /** May give shards away, so no record may be handed out until its answer has been followed. */
    synchronized CompletableFuture<Message.Assigned> sync(long generation) {
        if (released) {
            // It would join again, and nobody would read its shards until its lease ended.
            return CompletableFuture.completedFuture(new Message.Assigned(generation, List.of(), Map.of()));
        }
        long sent = System.nanoTime();
        int leavesBefore = leaves.get();
        return inTurn(new GroupCall.Sync(who, generation, terms, null), Message.Assigned.class)
                .thenApply(assigned -> {
                    endNanos = sent + terms.lease().toNanos();
                    syncDue = leavesBefore != leaves.get();
                    round = new Object();
                    renew(round, assigned.generation());
                    return assigned;
                });
    }

    /** Never fails, and does not wait long: if the coordinator is out of reach, the end of the lease does the same. */
    CompletableFuture<?> release() {
        released = true;
        return leave().orTimeout(LEAVE_PATIENCE_SECONDS, TimeUnit.SECONDS).handle((left, failure) -> left);
    }

    private void renew(Object ofRound, long generation) {
        long sent = System.nanoTime();
        if (released || !ofRound.equals(round)) {
            return;
        }
        if (sent - lastPollNanos > maxAwayNanos) {
            leave();
            return;
        }
        coordinator
                .ask(new GroupCall.Renew(who, generation, waitMillis, null), Message.Renewed.class)
                .handle((renewed, failure) -> failure == null ? renewed.standing() : Standing.LOST)
                .thenAccept(standing -> renewed(ofRound, generation, sent, standing));
    }

    private void renewed(Object ofRound, long generation, long sent, Standing standing) {
        if (released || !ofRound.equals(round)) {
            return;
        }
        syncDue = syncDue || standing != Standing.SETTLED;
        if (standing != Standing.LOST) {
            endNanos = sent + terms.lease().toNanos();
        }
        if (standing == Standing.SETTLED) {
            renew(ofRound, generation);
        } else {
            // The coordinator would answer at once, again and again, until the application polls.
            coordinator.streams().later(waitMillis, () -> renew(ofRound, generation));
        }
    }

    private CompletableFuture<Message.Done> leave() {
        leaves.incrementAndGet();
        syncDue = true;
        return inTurn(GroupCall.Leave.of(who), Message.Done.class);
    }

    private synchronized <R extends Message.Reply> CompletableFuture<R> inTurn(GroupCall call, Class<R> replyType) {
        CompletableFuture<R> reply = lastChange.thenCompose(ended -> coordinator.ask(call, replyType));
        lastChange = reply.handle((answer, failure) -> answer);
        return reply.copy();
    }
}
