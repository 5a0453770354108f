package dev.ordo.broker.order;

import dev.ordo.raft.RaftGroup;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one of a sequencer's entries in flight, and merges all that is asked meanwhile into the next. So the number of
 * cuts follows the time of a Raft round, and not the load.
 */
final class Proposals {
    private final RaftGroup<Goal> group;
    private final SequencerState state;
    private final LongSupplier clock;
    private final Goal nothing;

    private Goal next;
    private @Nullable CompletableFuture<Goal> nextApplied;
    private boolean inFlight;

    Proposals(RaftGroup<Goal> group, SequencerState state, LongSupplier clock) {
        this.group = group;
        this.state = state;
        this.clock = clock;
        nothing = Goal.none(state.reached().lengths().size());
        next = nothing;
    }

    /** Gives the state after the entry. It is tried once: if that fails, it may still commit. */
    CompletableFuture<Goal> submit(UnaryOperator<Goal> change) {
        CompletableFuture<Goal> applied;
        synchronized (this) {
            next = change.apply(next);
            applied = nextApplied == null ? new CompletableFuture<>() : nextApplied;
            nextApplied = applied;
            if (inFlight) {
                return applied;
            }
            inFlight = true;
        }
        proposeNext();
        return applied;
    }

    private void proposeNext() {
        Goal goal;
        CompletableFuture<Goal> applied;
        synchronized (this) {
            goal = next;
            applied = nextApplied;
            next = nothing;
            nextApplied = null;
            inFlight = applied != null;
        }
        if (applied == null) {
            return;
        }
        Goal reached = state.reached();
        CompletableFuture<Goal> proposal = goal.isMetBy(reached)
                ? CompletableFuture.completedFuture(reached)
                : group.propose(goal.at(clock.getAsLong()).encode());
        proposal.whenComplete((after, failure) -> {
            proposeNext();
            if (failure == null) {
                applied.complete(after);
            } else {
                applied.completeExceptionally(failure);
            }
        });
    }
}
