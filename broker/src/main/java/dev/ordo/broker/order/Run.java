package dev.ordo.broker.order;

import dev.ordo.protocol.Span;

/**
 * The records that one cut takes from one shard. They are consecutive in the shard and in the topic.
 *
 * @param offset of the first, in the topic
 * @param timestamp the cut's, and so that of all the records
 */
public record Run(int shard, long shardOffset, long offset, int count, long bytes, long timestamp) {
    public long nextOffset() {
        return offset + count;
    }

    public long nextShardOffset() {
        return shardOffset + count;
    }

    boolean holds(long inShard) {
        return inShard >= shardOffset && inShard < nextShardOffset();
    }

    long toTopic(long inShard) {
        return offset + (inShard - shardOffset);
    }

    /** The shard offset of the first of its records that is not before this offset of the topic. */
    public long toShard(long inTopic) {
        return shardOffset + Math.min(count, Math.max(0, inTopic - offset));
    }

    /** One of the shard's spans, as readers of the topic see it. A cut never divides a span. */
    public Span toTopic(Span span) {
        return new Span(toTopic(span.firstOffset()), span.count(), timestamp, span.batches());
    }
}
