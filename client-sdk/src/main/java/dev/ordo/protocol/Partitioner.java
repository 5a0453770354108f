package dev.ordo.protocol;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Picks a key's shard as Kafka's Java client does, so that any language's murmur2 partitioner agrees. */
public final class Partitioner {
    private static final VarHandle LITTLE_ENDIAN_INT =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int SEED = 0x9747b28c;
    private static final int MULTIPLIER = 0x5bd1e995;

    private Partitioner() {}

    public static int shard(byte[] key, int shards) {
        return shard(key, 0, key.length, shards);
    }

    public static int shard(byte[] array, int offset, int length, int shards) {
        return (murmur2(array, offset, length) & Integer.MAX_VALUE) % shards;
    }

    /** For records that no key routes: any shard, except that a repeat must reach the one that knows its idempotency key. */
    public static int keyless(@Nullable String idempotencyKey, int shards) {
        return idempotencyKey == null
                ? ThreadLocalRandom.current().nextInt(shards)
                : shard(IdempotencyKey.check(idempotencyKey), shards);
    }

    private static int murmur2(byte[] array, int offset, int length) {
        int hash = SEED ^ length;
        int whole = length & ~3;
        for (int i = 0; i < whole; i += 4) {
            int word = (int) LITTLE_ENDIAN_INT.get(array, offset + i) * MULTIPLIER;
            hash = (hash * MULTIPLIER) ^ ((word ^ (word >>> 24)) * MULTIPLIER);
        }
        if (whole < length) {
            for (int i = whole; i < length; i++) {
                hash ^= (array[offset + i] & 0xff) << (8 * (i - whole));
            }
            hash *= MULTIPLIER;
        }
        hash = (hash ^ (hash >>> 13)) * MULTIPLIER;
        return hash ^ (hash >>> 15);
    }
}
