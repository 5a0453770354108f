package dev.ordo.broker.shard;

import dev.ordo.protocol.RecordBatch;
import java.nio.ByteBuffer;

/** One thing that a shard is asked to do. A Raft entry holds many. */
sealed interface Command {
    /** Appends a validated batch, which lies between the buffer's position and limit. */
    record Append(ByteBuffer batch) implements Command {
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

    default int bytes() {
        return 0;
    }

    default int records() {
        return 0;
    }
}
