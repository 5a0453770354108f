package dev.ordo.broker.shard;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.RecordBatch;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a shard knows of its producers, so that each one's batches are written once and in order.
 *
 * <p>Ids are never given out twice, and a forgotten producer is refused whatever its sequence. So forgetting one can cost
 * it an answer, but never writes a retry again.
 */
final class ProducerSequences {
    static final int MAX_PRODUCERS = 4_096;
    static final long IDLE_MILLIS = TimeUnit.HOURS.toMillis(1);

    private record Written(int sequence, int count, long offset, long timestamp) {}

    private static final class Producer {
        final ArrayDeque<Written> recent = new ArrayDeque<>(1);
        long lastUsedMillis;

        int nextSequence() {
            Written last = recent.peekLast();
            return last == null ? 0 : RecordBatch.nextSequence(last.sequence(), last.count());
        }
    }

    /** Least recently used first. Checkpoints keep the order, or replicas would forget different producers. */
    private final Map<Long, Producer> producers = new LinkedHashMap<>(4, 0.75f, true);

    private long nextId = 1;

    long register(long nowMillis) {
        Producer producer = new Producer();
        producer.lastUsedMillis = nowMillis;
        producers.put(nextId, producer);
        Iterator<Producer> oldestFirst = producers.values().iterator();
        while (nowMillis - oldestFirst.next().lastUsedMillis > IDLE_MILLIS || producers.size() > MAX_PRODUCERS) {
            oldestFirst.remove();
        }
        return nextId++;
    }

    /**
     * Admits a batch that would start at {@code offset}, and returns null; or returns what to answer in place of writing it.
     */
    Message.@Nullable Reply admit(long producerId, int sequence, int count, long offset, long nowMillis) {
        Producer producer = producers.get(producerId);
        if (producer == null) {
            return Refusals.notWritten(
                    ErrorCode.UNKNOWN_PRODUCER, "this shard does not know the producer, or no longer; register again");
        }
        producer.lastUsedMillis = nowMillis;
        if (sequence == producer.nextSequence()) {
            if (producer.recent.size() == Limits.MAX_BATCHES_IN_FLIGHT) {
                producer.recent.removeFirst();
            }
            producer.recent.addLast(new Written(sequence, count, offset, nowMillis));
            return null;
        }
        for (Written written : producer.recent) {
            if (written.sequence() == sequence && written.count() == count) {
                return new Message.Appended(written.offset(), written.timestamp(), true);
            }
        }
        return Refusals.notWritten(
                ErrorCode.OUT_OF_ORDER,
                "the producer's next sequence is " + producer.nextSequence() + ", not " + sequence);
    }

    void writeTo(ByteBuf out) {
        out.writeLong(nextId).writeInt(producers.size());
        producers.forEach((id, producer) -> {
            out.writeLong(id).writeLong(producer.lastUsedMillis).writeByte(producer.recent.size());
            for (Written written : producer.recent) {
                out.writeInt(written.sequence())
                        .writeInt(written.count())
                        .writeLong(written.offset())
                        .writeLong(written.timestamp());
            }
        });
    }

    void readFrom(ByteBuf in) {
        producers.clear();
        nextId = in.readLong();
        for (int left = in.readInt(); left > 0; left--) {
            Producer producer = new Producer();
            producers.put(in.readLong(), producer);
            producer.lastUsedMillis = in.readLong();
            for (int batches = in.readByte(); batches > 0; batches--) {
                producer.recent.addLast(new Written(in.readInt(), in.readInt(), in.readLong(), in.readLong()));
            }
        }
    }
}
