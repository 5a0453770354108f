package dev.ordo.client;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.RecordBatch;
import dev.ordo.protocol.Span;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A shard as the protocol describes it, in memory: producers in sequence, and repeats answered as the first time. */
final class MemoryLog {
    private static final class ProducerState {
        final Deque<Map.Entry<Integer, Message.Appended>> answers = new ArrayDeque<>();
        int nextSequence;
    }

    private final List<Span> spans = new ArrayList<>();
    private final Map<Long, ProducerState> producers = new HashMap<>();
    private long lastProducerId;
    private long nextOffset;

    synchronized Message.Reply answer(Message.LogRequest request) {
        if (request instanceof Message.Register) {
            producers.put(++lastProducerId, new ProducerState());
            return new Message.Registered(lastProducerId);
        }
        if (request instanceof Message.Append append) {
            return append(append.batch());
        }
        if (request instanceof Message.Locate locate) {
            return new Message.Located(spans.stream()
                    .filter(span -> span.timestamp() >= locate.timestamp())
                    .mapToLong(Span::firstOffset)
                    .findFirst()
                    .orElse(nextOffset));
        }
        return new Message.Bounds(0, nextOffset, 0);
    }

    /** Null at the tail. */
    synchronized Message.Records read(long offset) {
        int low = 0;
        for (int high = spans.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (spans.get(middle).nextOffset() <= offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low == spans.size() ? null : new Message.Records(nextOffset, List.of(spans.get(low)));
    }

    synchronized List<String> values() {
        return new Page(spans.stream()
                        .map(span -> new Slice(0, span, span.firstOffset(), span.nextOffset()))
                        .toList())
                .entries().stream().map(Entry::valueAsString).toList();
    }

    synchronized void forgetProducers() {
        producers.clear();
    }

    static Message.Failed refusal(ErrorCode code) {
        return new Message.Failed(
                Problem.of(code, "scripted " + code.jsonName()).withOutcome(Outcome.NOT_WRITTEN));
    }

    /** The n-th batch is stamped with n seconds after the epoch. */
    private Message.Reply append(ByteBuffer batch) {
        RecordBatch.validate(batch);
        ProducerState producer = producers.get(RecordBatch.producerId(batch, 0));
        if (producer == null) {
            return refusal(ErrorCode.UNKNOWN_PRODUCER);
        }
        int sequence = RecordBatch.baseSequence(batch, 0);
        if (sequence != producer.nextSequence) {
            return producer.answers.stream()
                    .filter(answer -> answer.getKey() == sequence)
                    .<Message.Reply>map(answer -> new Message.Appended(
                            answer.getValue().offset(), answer.getValue().timestamp(), true))
                    .findFirst()
                    .orElse(refusal(ErrorCode.OUT_OF_ORDER));
        }
        Span span = new Span(nextOffset, RecordBatch.count(batch, 0), 1_000L * (spans.size() + 1), batch);
        spans.add(span);
        nextOffset = span.nextOffset();
        producer.nextSequence = RecordBatch.nextSequence(sequence, span.count());
        Message.Appended appended = new Message.Appended(span.firstOffset(), span.timestamp(), false);
        producer.answers.add(Map.entry(sequence, appended));
        if (producer.answers.size() > Limits.MAX_BATCHES_IN_FLIGHT) {
            producer.answers.remove();
        }
        return appended;
    }
}
