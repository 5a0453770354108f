package dev.ordo.broker.http.exchange;

import dev.ordo.broker.core.Topics;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.ProblemException;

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
