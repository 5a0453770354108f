package dev.ordo.broker.http.append;

import dev.ordo.broker.recordjson.RecordFields;
import dev.ordo.broker.recordjson.Slice;
import dev.ordo.protocol.BatchBuilder;
import dev.ordo.protocol.Partitioner;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The records of one request, as one batch for each log that gets any, and which log each record went to. */
final class ShardBatches {
    private final @Nullable BatchBuilder[] builders;
    private final int expectedBatchBytes;

    /** The same for the whole request, which keeps its keyless records together and in order. */
    private final int keylessLog;

    private short[] logOfRecord = new short[16];
    private int records;

    /** An idempotency key leads the keyless records of a repeat to the log that knows it. */
    ShardBatches(int logs, int bodyBytes, @Nullable String idempotencyKey) {
        builders = new BatchBuilder[logs];
        // The eighth is for the framing of lines of ordinary length, and for shards that get more than their share.
        expectedBatchBytes = (bodyBytes + bodyBytes / 8) / logs + 128;
        keylessLog = Partitioner.keyless(idempotencyKey, logs);
    }

    void add(RecordFields record) {
        Slice key = record.key();
        Slice value = record.value();
        byte[] keyArray = key.array();
        int log = keyArray == null || builders.length == 1
                ? keylessLog
                : Partitioner.shard(keyArray, key.offset(), key.length(), builders.length);
        BatchBuilder builder = builders[log];
        if (builder == null) {
            builder = new BatchBuilder(expectedBatchBytes);
            builders[log] = builder;
        }
        builder.append(
                keyArray, key.offset(), key.length(), value.array(), value.offset(), value.length(), record.headers());
        if (records == logOfRecord.length) {
            logOfRecord = Arrays.copyOf(logOfRecord, 2 * records);
        }
        logOfRecord[records++] = (short) log;
    }

    int records() {
        return records;
    }

    int logs() {
        return builders.length;
    }

    int logOf(int record) {
        return logOfRecord[record];
    }

    /** Null if the log gets no record. */
    @Nullable
    ByteBuffer build(int log) {
        BatchBuilder builder = builders[log];
        return builder == null ? null : builder.build();
    }

    /** The batches of the logs that get any record. */
    List<ByteBuffer> buildAll() {
        return Arrays.stream(builders)
                .filter(Objects::nonNull)
                .map(BatchBuilder::build)
                .toList();
    }

    long heapBytes() {
        long bytes = 0;
        for (BatchBuilder builder : builders) {
            bytes += builder == null ? 0 : builder.array().length;
        }
        return bytes;
    }
}
