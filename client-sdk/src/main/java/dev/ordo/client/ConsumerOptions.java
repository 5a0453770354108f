package dev.ordo.client;

import dev.ordo.protocol.GroupCall;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Settings for {@link Topic#join(String, ConsumerOptions)}.
 *
 * @param member the consumer's name in its group, or null for a random one. One that restarts under its name gets its
 *     shards back at once
 * @param lease how long the group waits for a consumer that has died, from 1 second to 1 hour
 * @param maxProcessing how long the application may stay away from {@code poll}; after that the consumer leaves its
 *     group, and joins again at the next
 * @param fromLatest whether a shard with no committed offset starts at its tail, and not at its first record
 * @param listener hears which shards come and go
 */
public record ConsumerOptions(
        @Nullable String member, Duration lease, Duration maxProcessing, boolean fromLatest, ShardListener listener) {

    /** Checks the limits. */
    public ConsumerOptions {
        if (maxProcessing.compareTo(Duration.ofSeconds(1)) < 0 || maxProcessing.toDays() > 36_500) {
            throw OrdoException.invalid("the longest processing must lie between 1s and 100 years");
        }
    }

    /** A random name, a lease of 30 seconds, 5 minutes for processing, and the earliest records. */
    public static ConsumerOptions defaults() {
        return new ConsumerOptions(
                null, GroupCall.Terms.DEFAULT_LEASE, Duration.ofMinutes(5), false, new ShardListener() {});
    }

    /** The same with this member name. */
    public ConsumerOptions withMember(String name) {
        return new ConsumerOptions(name, lease, maxProcessing, fromLatest, listener);
    }

    /** The same with this lease. */
    public ConsumerOptions withLease(Duration length) {
        return new ConsumerOptions(member, length, maxProcessing, fromLatest, listener);
    }

    /** The same with this limit on processing. */
    public ConsumerOptions withMaxProcessing(Duration limit) {
        return new ConsumerOptions(member, lease, limit, fromLatest, listener);
    }

    /** The same, starting at the tail where nothing is committed. */
    public ConsumerOptions startingAtLatest() {
        return new ConsumerOptions(member, lease, maxProcessing, true, listener);
    }

    /** The same with this listener. */
    public ConsumerOptions withListener(ShardListener newListener) {
        return new ConsumerOptions(member, lease, maxProcessing, fromLatest, newListener);
    }
}
