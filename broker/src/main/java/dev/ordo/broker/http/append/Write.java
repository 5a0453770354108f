package dev.ordo.broker.http.append;

import dev.ordo.broker.http.append.ProducerPool.Producer;
import dev.ordo.protocol.AppendTerms;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.RecordBatch;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A change to a log that must not happen twice, and so goes under a producer's sequence. */
sealed interface Write {
    /** The request for one attempt. */
    Message.LogRequest by(Producer producer);

    /** How many of its producer's sequences it takes. */
    int sequences();

    /** The same write, for another producer. */
    Write afresh();

    /** What follows for the client if it may or may not have happened. */
    String doubt();

    record Append(ByteBuffer batch, AppendTerms terms) implements Write {
        @Override
        public Message.LogRequest by(Producer producer) {
            RecordBatch.stamp(batch, producer.id(), producer.sequence());
            return new Message.Append(producer.log(), batch.duplicate(), terms);
        }

        @Override
        public int sequences() {
            return RecordBatch.count(batch, 0);
        }

        /** Raft may still be sending the refused bytes to a slow replica, so they must not be stamped over. */
        @Override
        public Write afresh() {
            return new Append(
                    ByteBuffer.allocate(batch.remaining())
                            .put(batch.duplicate())
                            .flip(),
                    terms);
        }

        @Override
        public String doubt() {
            return terms.key() != null
                    ? "the records may have been written; send the same request again, and its key keeps them from repeating"
                    : "the records may have been written, so sending them again may repeat them";
        }
    }

    record Fence(boolean lift, @Nullable Long ifEpoch) implements Write {
        @Override
        public Message.LogRequest by(Producer producer) {
            return new Message.Fence(producer.log(), producer.id(), producer.sequence(), lift, ifEpoch);
        }

        @Override
        public int sequences() {
            return 1;
        }

        @Override
        public Write afresh() {
            return this;
        }

        @Override
        public String doubt() {
            return "the epoch may have changed, or may yet; the log's tail shows it";
        }
    }
}
