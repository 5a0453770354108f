package dev.ordo.storage.log;

/**
 * A shard log's sizes.
 *
 * @param segmentBytes the size that a segment stays under, unless a single excerpt is larger
 */
public record ShardLogOptions(long segmentBytes) {
    public static final ShardLogOptions DEFAULT = new ShardLogOptions(128L << 20);

    public ShardLogOptions {
        if (segmentBytes < 16 << 10 || segmentBytes > 1 << 30) {
            throw new IllegalArgumentException(
                    "a segment must be from 16 KiB to 1 GiB, not " + segmentBytes + " bytes");
        }
    }
}
