package dev.ordo.client;

import dev.ordo.protocol.Compression;
import dev.ordo.protocol.IdempotencyKey;
import org.jspecify.annotations.Nullable;

/**
 * Settings for one {@link Topic#append(java.util.List, AppendOptions) append}. Start from {@link #defaults}.
 *
 * @param condition what must be true of the log
 * @param idempotencyKey names the append, so that it can be repeated safely; or null
 * @param compression how its records are packed
 */
public record AppendOptions(Condition condition, @Nullable String idempotencyKey, Compression compression) {
    /** Throws {@link InvalidRequest} for a key that is empty or too long. */
    public AppendOptions {
        if (idempotencyKey != null) {
            String key = idempotencyKey;
            OrdoException.beforeWriting(() -> IdempotencyKey.check(key));
        }
    }

    /** No condition, no key and no compression. */
    public static AppendOptions defaults() {
        return new AppendOptions(Condition.none(), null, Compression.NONE);
    }

    /** Writes only if the condition holds. An offset or an epoch needs one log: a global topic, or a shard. */
    public AppendOptions withCondition(Condition newCondition) {
        return new AppendOptions(newCondition, idempotencyKey, compression);
    }

    /**
     * Makes the append safe to repeat, from any process and over HTTP too, for the topic's idempotency window. A repeat
     * with the same records gets the first receipts, before any condition or fence is looked at. One with other records
     * fails with {@link KeyReused}. The client's own retries need no key.
     *
     * @param key up to 255 bytes of UTF-8
     */
    public AppendOptions withIdempotencyKey(String key) {
        return new AppendOptions(condition, key, compression);
    }

    /** Packs each log's records, unless they exceed 5 MiB. */
    public AppendOptions withCompression(Compression newCompression) {
        return new AppendOptions(condition, idempotencyKey, newCompression);
    }
}
