package dev.ordo.broker.cluster;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** How many idempotency keys one broker holds in each <em>pool</em>: the shards that lie on the same brokers. */
record HeldKeys(Map<Set<Integer>, Integer> byPool, int total) {
    static final HeldKeys NONE = of(Map.of());

    static HeldKeys of(Map<Set<Integer>, Integer> byPool) {
        return new HeldKeys(
                Map.copyOf(byPool),
                byPool.values().stream().mapToInt(keys -> keys).sum());
    }

    static HeldKeys readFrom(ByteBuffer in) {
        Map<Set<Integer>, Integer> byPool = new HashMap<>();
        while (in.hasRemaining()) {
            Set<Integer> pool = new HashSet<>();
            for (int left = in.getInt(); left > 0; left--) {
                pool.add(in.getInt());
            }
            byPool.put(pool, in.getInt());
        }
        return of(byPool);
    }

    int in(Set<Integer> pool) {
        return byPool.getOrDefault(pool, 0);
    }

    void writeTo(ByteBuf out) {
        byPool.forEach((pool, keys) -> {
            out.writeInt(pool.size());
            pool.forEach(out::writeInt);
            out.writeInt(keys);
        });
    }
}
