package dev.ordo.storage.log;

import dev.ordo.storage.file.Payloads;
import java.nio.ByteBuffer;

/**
 * The records of one append: the unit in which a shard log is written, checked, read and copied. Every replica of a
 * shard has the same excerpts.
 *
 * @param count how many offsets it takes, at least one
 * @param timestamp the broker's time, in epoch milliseconds
 * @param payload up to 32 MiB that storage does not interpret
 */
public record Excerpt(long firstOffset, int count, long timestamp, ByteBuffer payload) {
    public Excerpt {
        if (firstOffset < 0 || count < 1) {
            throw new IllegalArgumentException("not an excerpt: %d records at offset %d".formatted(count, firstOffset));
        }
        payload = Payloads.checked(payload);
    }

    public long nextOffset() {
        return firstOffset + count;
    }
}
