package dev.ordo.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;

/**
 * An idempotency key as a log knows it: the first 128 bits of its SHA-256.
 *
 * @param digest the first 64 bits of the SHA-256 of the request's records, which tells a repeat from a reuse
 */
public record IdempotencyKey(long high, long low, long digest) {
    public static final int MAX_BYTES = 255;

    /**
     * Hashes a key and the records of its request. Throws {@code invalid_request} for a key that is empty or too long.
     *
     * @param batches all of the request's batches, not compressed, in the order of their shards. Each shard then gets the
     *     same digest, and refuses a reuse even if its own part is unchanged
     */
    public static IdempotencyKey of(String key, List<ByteBuffer> batches) {
        MessageDigest sha = sha256();
        ByteBuffer hash = ByteBuffer.wrap(sha.digest(check(key)));
        for (ByteBuffer batch : batches) {
            // The header holds the producer, which differs between a request and its repeat.
            sha.update(batch.duplicate().position(batch.position() + RecordBatch.HEADER_BYTES));
        }
        return new IdempotencyKey(
                hash.getLong(), hash.getLong(), ByteBuffer.wrap(sha.digest()).getLong());
    }

    /** The key's UTF-8, which also picks the shard of records that have no key of their own. */
    public static byte[] check(String key) {
        byte[] bytes = key.getBytes(UTF_8);
        if (bytes.length == 0 || bytes.length > MAX_BYTES) {
            throw ProblemException.invalid("an idempotency key must have 1 to %d bytes, not %d; a UUID will do"
                    .formatted(MAX_BYTES, bytes.length));
        }
        if (!new String(bytes, UTF_8).equals(key)) {
            throw ProblemException.invalid("an idempotency key must be text, and this one has a lone surrogate");
        }
        return bytes;
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256", e);
        }
    }
}
