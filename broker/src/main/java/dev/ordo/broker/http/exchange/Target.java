package dev.ordo.broker.http.exchange;

import dev.ordo.broker.core.Topics;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.Partitioner;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import org.jspecify.annotations.Nullable;

/**
 * The logs that a request is about: one, or all the shards of a sharded topic. They are indexed from 0.
 *
 * @param allShards whether the path named a whole sharded topic, even one of a single shard
 */
public record Target(Topics.Route route, int firstShard, int logs, boolean allShards) {
    public LogId log(int index) {
        return new LogId(route.id(), shard(index));
    }

    public int shard(int index) {
        return firstShard + index;
    }

    /** Where an append for that log goes. All shards of a global topic lead to its one log. */
    public LogId logToAppend(int index, @Nullable String idempotencyKey) {
        return isSequenced() ? new LogId(route.id(), Partitioner.keyless(idempotencyKey, route.shards())) : log(index);
    }

    /** Refuses a condition or a fence where no one Raft group could decide on it. */
    public void requireOneShard() {
        if (isSequenced()) {
            throw new ProblemException(Problem.needsOneShard(route.name()));
        }
    }

    private boolean isSequenced() {
        return route.ordering().logs(route.shards()) < route.shards();
    }

    /** Whether records and results say which shard they are in. */
    public boolean showsShards() {
        return route.ordering() == Ordering.SHARDED;
    }

    /** Refuses something that only one log has, and names the path that ends in {@code resource} for a shard. */
    public void requireOneLog(String what, String resource) {
        if (allShards) {
            throw ProblemException.invalid(
                    "each shard of '%s' has its own %s; use /v1/topics/%s/shards/{shard}/%s, with a shard from 0 to %d"
                            .formatted(route.name(), what, route.name(), resource, logs - 1));
        }
    }
}
