package dev.ordo.broker.shard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.protocol.AppendTerms;
import dev.ordo.protocol.BatchBuilder;
import dev.ordo.protocol.RecordBatch;
import java.nio.ByteBuffer;
import java.util.List;

/** Commands for tests. */
final class Batches {
    private Batches() {}

    static Command.Append append(long producer, int sequence, String... values) {
        BatchBuilder builder = new BatchBuilder();
        for (String value : values) {
            builder.append(null, value.getBytes(UTF_8), List.of());
        }
        ByteBuffer batch = builder.build();
        RecordBatch.stamp(batch, producer, sequence);
        return new Command.Append(batch, AppendTerms.NONE, 0);
    }

    static Command.Append append(AppendTerms terms, int keyLimit, long producer, int sequence, String... values) {
        return new Command.Append(
                append(producer, sequence, values).batch(), terms, terms.key() == null ? 0 : keyLimit);
    }
}
