package dev.ordo.broker.cluster;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * How many idempotency keys a shard may hold, so that no broker holds more than its budget, whoever leads its shards.
 *
 * <p>The leader of a shard sees all that its {@linkplain HeldKeys pool} holds, but not the other pools of its followers.
 * Whenever a broker reports its free room, each of its pools may grow by an equal part of that. So a broker that is down,
 * and will take all the keys later, is safe too. A shard also stops once it holds as much as is free: a lone busy one
 * gets half the budget, and busy ones together always leave room for the next.
 */
final class KeyAllowances {
    /** About 40 MB in tables, and 30 MB more while checkpoints hold a copy. */
    static final int KEYS_PER_BROKER = 750_000;

    private final Map<Integer, HeldKeys> reports = new HashMap<>();
    private final Map<Integer, Integer> poolsByBroker = new HashMap<>();

    /** Names all the pools of the cluster, each once. */
    void placed(Collection<Set<Integer>> pools) {
        poolsByBroker.clear();
        pools.forEach(pool -> pool.forEach(broker -> poolsByBroker.merge(broker, 1, Integer::sum)));
    }

    void reported(int broker, HeldKeys keys) {
        reports.put(broker, keys);
    }

    /** Whether a broker held keys when it last reported, so that a newer report may allow more. */
    boolean heldKeys(int broker) {
        return reports.getOrDefault(broker, HeldKeys.NONE).total() > 0;
    }

    /** The two counts are this broker's own, and current. */
    int limit(Set<Integer> pool, int heldByPool, int heldByShard) {
        int limit = KEYS_PER_BROKER / 2;
        for (int broker : pool) {
            HeldKeys report = reports.getOrDefault(broker, HeldKeys.NONE);
            int free = KEYS_PER_BROKER - report.total();
            int part = free / poolsByBroker.getOrDefault(broker, 1);
            int growth = heldByPool - report.in(pool);
            limit = Math.min(limit, Math.min(free, heldByShard + part) - growth);
        }
        return Math.max(0, limit);
    }
}
