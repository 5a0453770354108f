package dev.ordo.broker.meters;

import static java.util.Objects.requireNonNull;

import dev.ordo.broker.core.Logs;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.RecordBatch;
import dev.ordo.protocol.Span;
import dev.ordo.protocol.Traffic;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.distribution.HistogramSnapshot;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Counts what this broker's own clients ask of the logs, wherever those are led. */
public final class MeteredLogs implements Logs {
    private final Logs logs;
    private final Timer appendLatency;
    private final Counter appendedRecords;
    private final Counter appendedBytes;
    private final Counter readRecords;
    private final Counter readBytes;
    private final Map<ErrorCode, Counter> refusals = new EnumMap<>(ErrorCode.class);

    public MeteredLogs(Logs logs, MeterRegistry meters) {
        this.logs = logs;
        appendLatency = Timer.builder("ordo.append.latency")
                .description("From an append's arrival at this broker until it is durable and acknowledged")
                .register(meters);
        appendedRecords = Counter.builder("ordo.appended.records")
                .description("Records that this broker's clients appended")
                .register(meters);
        appendedBytes = Counter.builder("ordo.appended.bytes")
                .description("Batch bytes that this broker's clients appended")
                .register(meters);
        readRecords = Counter.builder("ordo.read.records")
                .description("Records fetched for this broker's clients")
                .register(meters);
        readBytes = Counter.builder("ordo.read.bytes")
                .description("Batch bytes fetched for this broker's clients")
                .register(meters);
        for (ErrorCode code : ErrorCode.values()) {
            refusals.put(
                    code,
                    Counter.builder("ordo.refusals")
                            .description("Attempts at a log that failed, those that were then retried included")
                            .tag("code", code.jsonName())
                            .register(meters));
        }
    }

    /** Returns the very future that the logs gave, since cancelling that one is what frees a waiting fetch. */
    @Override
    public CompletableFuture<Message.Reply> send(Message.LogRequest request) {
        if (request instanceof Message.Append append) {
            return append(append);
        }
        long from = request instanceof Message.Fetch fetch ? fetch.offset() : 0;
        CompletableFuture<Message.Reply> answer = logs.send(request);
        answer.thenAccept(reply -> {
            if (reply instanceof Message.Records records) {
                countRead(from, records);
            }
            countRefusal(reply);
        });
        return answer;
    }

    @Override
    public @Nullable BrokerStatus remoteLeader(LogId log) {
        return logs.remoteLeader(log);
    }

    public Traffic traffic() {
        HistogramSnapshot latency = appendLatency.takeSnapshot();
        List<Traffic.Bucket> buckets = Arrays.stream(latency.histogramCounts())
                .map(bucket -> new Traffic.Bucket(bucket.bucket(TimeUnit.MILLISECONDS), (long) bucket.count()))
                .toList();
        return new Traffic(
                (long) appendedRecords.count(),
                (long) appendedBytes.count(),
                (long) readRecords.count(),
                (long) readBytes.count(),
                // The count and the buckets are not read at one instant.
                buckets.stream().mapToLong(Traffic.Bucket::count).reduce(latency.count(), Math::max),
                buckets);
    }

    private CompletableFuture<Message.Reply> append(Message.Append append) {
        // Nothing has checked the batch yet, and holding it until the answer would keep it on the heap.
        ByteBuffer batch = append.batch();
        int bytes = batch.remaining();
        int records = bytes < RecordBatch.HEADER_BYTES ? 0 : RecordBatch.count(batch, batch.position());
        long startNanos = System.nanoTime();
        CompletableFuture<Message.Reply> answer = logs.send(append);
        answer.thenAccept(reply -> {
            if (reply instanceof Message.Appended appended) {
                appendLatency.record(System.nanoTime() - startNanos, TimeUnit.NANOSECONDS);
                // A batch that was resent counts: as a rule, its first answer went missing with a leader.
                if (!appended.duplicate()) {
                    appendedRecords.increment(records);
                    appendedBytes.increment(bytes);
                }
            }
            countRefusal(reply);
        });
        return answer;
    }

    private void countRead(long from, Message.Records records) {
        List<Span> spans = records.spans();
        if (!spans.isEmpty()) {
            readRecords.increment((double) (spans.get(spans.size() - 1).nextOffset() - from));
            readBytes.increment(records.batchBytes());
        }
    }

    private void countRefusal(Message.Reply reply) {
        if (reply instanceof Message.Failed failed) {
            requireNonNull(refusals.get(failed.problem().code())).increment();
        }
    }
}
