package dev.ordo.client;

import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Membership;
import dev.ordo.protocol.Message;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A consumer's commits. Those that nobody waits for are gathered, so a fast reader costs its coordinator few fsyncs. */
final class Commits {
    private static final int GATHER_MILLIS = 100;

    private final CoordinatorLink coordinator;
    private final Membership who;
    private final Map<Integer, Long> gathered = new HashMap<>();
    private long gatheredGeneration;
    private CompletableFuture<Void> gatheredDone = new CompletableFuture<>();
    private CompletableFuture<?> allSent = CompletableFuture.completedFuture(null);

    Commits(CoordinatorLink coordinator, Membership who) {
        this.coordinator = coordinator;
        this.who = who;
    }

    /** The future completes on the event loop. */
    synchronized CompletableFuture<Void> add(GroupCall.Commit commit) {
        if (commit.offsets().isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        if (commit.generation() != gatheredGeneration) {
            flush();
        }
        if (gathered.isEmpty()) {
            coordinator.streams().execute(() -> coordinator.streams().later(GATHER_MILLIS, this::flush));
        }
        gatheredGeneration = commit.generation();
        commit.offsets().forEach((shard, offset) -> gathered.merge(shard, offset, Math::max));
        return gatheredDone;
    }

    /** Sends what is gathered. The future completes normally once every commit so far has its answer. */
    synchronized CompletableFuture<?> flush() {
        if (!gathered.isEmpty()) {
            CompletableFuture<Void> done = gatheredDone;
            CompletableFuture<?> answered = coordinator
                    .change(new GroupCall.Commit(who, gatheredGeneration, gathered), Message.Done.class)
                    .handle((reply, failure) ->
                            failure == null ? done.complete(null) : done.completeExceptionally(failure));
            allSent = CompletableFuture.allOf(allSent, answered);
            gathered.clear();
            gatheredDone = new CompletableFuture<>();
        }
        return allSent;
    }
}
