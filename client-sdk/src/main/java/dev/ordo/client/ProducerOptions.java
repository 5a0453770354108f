package dev.ordo.client;

import dev.ordo.protocol.Compression;
import org.jspecify.annotations.Nullable;

/**
 * Settings for a {@link Topic#producer(ProducerOptions) producer}. Start from {@link #defaults}.
 *
 * @param epoch the writer epoch that its records need, or null for a log with no fence
 * @param compression how its batches are packed
 */
public record ProducerOptions(@Nullable Long epoch, Compression compression) {
    /** Throws {@link InvalidRequest} for a negative epoch. */
    public ProducerOptions {
        if (epoch != null) {
            OrdoException.notNegative("an epoch", epoch);
        }
    }

    /** No epoch and no compression. */
    public static ProducerOptions defaults() {
        return new ProducerOptions(null, Compression.NONE);
    }

    /**
     * Writes under the epoch that {@link Topic#fence()} gave. Once another is in force, the producer fails with {@link
     * Fenced}. It needs one log: a global topic, or a shard.
     */
    public ProducerOptions withEpoch(long newEpoch) {
        return new ProducerOptions(newEpoch, compression);
    }

    /** Packs batches on threads of the client's own, so that {@code send} takes no longer. */
    public ProducerOptions withCompression(Compression newCompression) {
        return new ProducerOptions(epoch, newCompression);
    }
}
