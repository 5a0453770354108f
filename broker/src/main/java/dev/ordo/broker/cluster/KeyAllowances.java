package dev.ordo.broker.cluster;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * How many idempotency keys a shard may hold, so that no broker holds more than its budget, whoever leads its shards.
 *
 * <p>The shards that lie on the same brokers form a <em>pool</em>, and each of those brokers sees all that the pool holds.
 * Whenever a broker reports its free room, each of its pools may grow by an equal part of that. So a broker that is down,
 * and will take all the keys later, is safe too. A shard also stops once it holds as much as is free: a lone busy one
 * gets half the budget, and busy ones together always leave room for the next.
 */
final class KeyAllowances {
    /** About 40 MB in tables, and 30 MB more while checkpoints hold a copy. */
    static final int KEYS_PER_BROKER = 750_000;

    /** A broker's free room, and what each pool held when it was asked. */
    private record Report(int free, Map<Set<Integer>, Integer> heldByPool) {
        static final Report NONE_YET = new Report(KEYS_PER_BROKER, Map.of());
    }

    private final Map<Integer, Report> reports = new HashMap<>();
    private final Map<Integer, Integer> poolsByBroker = new HashMap<>();

    /** Names all the pools of the cluster, each once. */
    void placed(Collection<Set<Integer>> pools) {
        poolsByBroker.clear();
        pools.forEach(pool -> pool.forEach(broker -> poolsByBroker.merge(broker, 1, Integer::sum)));
    }

    /** A broker has said how many keys it holds. The map is from when it was asked, and must not change. */
    void reported(int broker, int keys, Map<Set<Integer>, Integer> heldByPool) {
        reports.put(broker, new Report(KEYS_PER_BROKER - keys, heldByPool));
    }

    /** Whether a broker of the pool held keys when it last reported, so that a newer report may allow more. */
    boolean awaitsRoom(Set<Integer> pool) {
        return pool.stream()
                .anyMatch(
                        broker -> reports.getOrDefault(broker, Report.NONE_YET).free() < KEYS_PER_BROKER);
    }

    int limit(Set<Integer> pool, int heldByPool, int heldByShard) {
        int limit = KEYS_PER_BROKER / 2;
        for (int broker : pool) {
            Report report = reports.getOrDefault(broker, Report.NONE_YET);
            int growth = heldByPool - report.heldByPool().getOrDefault(pool, 0);
            int part = report.free() / poolsByBroker.getOrDefault(broker, 1);
            limit = Math.min(limit, Math.min(report.free() - growth, heldByShard + part - growth));
        }
        return Math.max(0, limit);
    }
}
