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
 * <p>A refusal by a fence or a condition is remembered like a write. Otherwise a delayed copy of the request could find
 * the condition true, after its producer was told that nothing was written.
 *
 * <p>Ids are never given out twice, and a forgotten producer is refused whatever its sequence. So forgetting one can cost
 * it an answer, but never writes a retry again.
 */
final class ProducerSequences {
    static final int MAX_PRODUCERS = 4_096;
    static final long IDLE_MILLIS = TimeUnit.HOURS.toMillis(1);

    private record Settled(int sequence, int count, Answer answer) {}

    /** One producer's latest answers, oldest first. */
    static final class Producer {
        private final ArrayDeque<Settled> recent = new ArrayDeque<>(1);
        private long lastUsedMillis;

        /** What to reply to a request that is not the producer's next; null if it is. */
        Message.@Nullable Reply replyOutOfTurn(int sequence, int count) {
            Settled last = recent.peekLast();
            int next = last == null ? 0 : RecordBatch.nextSequence(last.sequence(), last.count());
            if (sequence == next) {
                return null;
            }
            for (Settled settled : recent) {
                if (settled.sequence() == sequence && settled.count() == count) {
                    return settled.answer().toReply(true);
                }
            }
            return Refusals.notWritten(
                    ErrorCode.OUT_OF_ORDER, "the producer's next sequence is " + next + ", not " + sequence);
        }

        /** The answer to its latest request, if that was refused. */
        @Nullable
        Answer lastRefusal() {
            Settled last = recent.peekLast();
            return last != null && last.answer().isRefusal() ? last.answer() : null;
        }

        /** Uses up the sequences of its next request, whose every other attempt will now get this answer. */
        Message.Reply settle(int sequence, int count, Answer answer) {
            if (recent.size() == Limits.MAX_BATCHES_IN_FLIGHT) {
                recent.removeFirst();
            }
            recent.addLast(new Settled(sequence, count, answer));
            return answer.toReply(false);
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

    /** Null if the shard does not know the producer, or no longer. */
    @Nullable
    Producer use(long id, long nowMillis) {
        Producer producer = producers.get(id);
        if (producer != null) {
            producer.lastUsedMillis = nowMillis;
        }
        return producer;
    }

    void writeTo(ByteBuf out) {
        out.writeLong(nextId).writeInt(producers.size());
        producers.forEach((id, producer) -> {
            out.writeLong(id).writeLong(producer.lastUsedMillis).writeByte(producer.recent.size());
            for (Settled settled : producer.recent) {
                settled.answer().writeTo(out.writeInt(settled.sequence()).writeInt(settled.count()));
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
                producer.recent.addLast(new Settled(in.readInt(), in.readInt(), Answer.readFrom(in)));
            }
        }
    }
}
