package dev.ordo.broker.shard;

import dev.ordo.protocol.AppendTerms;
import dev.ordo.protocol.RecordBatch;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One thing that a shard is asked to do. A Raft entry holds many. */
sealed interface Command {
    /**
     * Appends a validated batch, which lies between the buffer's position and limit.
     *
     * @param keyLimit how many idempotency keys the shard may hold, or 0 if the append has none. It depends on the
     *     brokers' other shards, so the leader works it out and every replica takes its word
     */
    record Append(ByteBuffer batch, AppendTerms terms, int keyLimit) implements Command {
        @Override
        public int bytes() {
            return batch.remaining();
        }

        @Override
        public int records() {
            return RecordBatch.count(batch, batch.position());
        }
    }

    /** Gives out a producer id. */
    record Register() implements Command {}

    /** Refuses everything from here on, because the topic is being deleted. */
    record Seal() implements Command {}

    /** Raises the writer epoch, or lifts the fence. */
    record Fence(
            long producerId,
            int sequence,
            boolean lift,
            @Nullable Long ifEpoch) implements Command {}

    /** Drops the records before an offset. */
    record Trim(long before) implements Command {}

    /**
     * Tells the idempotency keys that time has passed.
     *
     * @param round how many of these the leader had applied; the command is void if another has come between
     * @param elapsedMillis since the leader applied the last one
     * @param revision of the topic's settings, from which the window is
     */
    record AgeKeys(long round, long elapsedMillis, int revision, long windowMillis) implements Command {}

    default int bytes() {
        return 0;
    }

    default int records() {
        return 0;
    }
}
