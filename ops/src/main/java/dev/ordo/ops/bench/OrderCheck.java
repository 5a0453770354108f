package dev.ordo.ops.bench;

import dev.ordo.ops.terminal.Failure;
import java.util.Arrays;

/**
 * Finds a missing, repeated or reordered record, in constant memory. One thread sent the records, numbered from 0, so
 * each producer's numbers rise within each log; and a key stays on one shard, so its numbers rise in steps of exactly {@link
 * Payloads#KEYS}. A loss at the very end shows only in {@link #count()}.
 */
final class OrderCheck implements Check {
    private final long[][] lastOfProducerInShard;
    private final long[] nextOfKey = new long[Payloads.KEYS];
    private long count;

    /** Records that all race, so that only each key has an order, count as having a producer for each key. */
    OrderCheck(int shards, int producers) {
        lastOfProducerInShard = new long[producers][shards];
        Arrays.setAll(nextOfKey, key -> key);
    }

    @Override
    public void accept(int shard, long sequence) {
        int key = Payloads.keyIndex(sequence);
        long[] lastOfShard = lastOfProducerInShard[Payloads.producer(sequence, lastOfProducerInShard.length)];
        long expected = nextOfKey[key];
        if (sequence < expected) {
            throw new Failure("record %d was read twice, the second time in shard %d".formatted(sequence, shard));
        } else if (sequence > expected) {
            throw new Failure("record %d is missing from shard %d, or comes after record %d of the same key"
                    .formatted(expected, shard, sequence));
        } else if (sequence < lastOfShard[shard]) {
            throw new Failure(
                    "record %d comes after record %d in shard %d".formatted(sequence, lastOfShard[shard], shard));
        }
        nextOfKey[key] += Payloads.KEYS;
        lastOfShard[shard] = sequence;
        count++;
    }

    @Override
    public long count() {
        return count;
    }
}
