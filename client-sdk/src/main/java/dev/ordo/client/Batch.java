package dev.ordo.client;

import static java.util.Objects.requireNonNull;

import dev.ordo.client.transport.Deadline;
import dev.ordo.protocol.AppendTerms;
import dev.ordo.protocol.BatchBuilder;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RecordBatch;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Records that travel to one log together. Senders fill it under their queue's lock until it is sealed. */
final class Batch extends Write<Message.Appended> {
    private final BatchBuilder records;
    private final AppendTerms terms;
    private final Compressor compressor;
    private @Nullable ByteBuffer bytes;

    Batch(BatchBuilder records, AppendTerms terms, Compressor compressor, Deadline deadline) {
        super(Message.Appended.class, deadline);
        this.records = records;
        this.terms = terms;
        this.compressor = compressor;
    }

    /** @throws InvalidRequest if the event or the batch would be too large, which leaves the builder as it was */
    static void encode(Event event, BatchBuilder records) {
        try {
            records.append(event.key(), event.value(), event.headers());
        } catch (ProblemException e) {
            throw OrdoException.of(e.problem().withOutcome(Outcome.NOT_WRITTEN));
        }
    }

    BatchBuilder records() {
        return records;
    }

    /** Lets go of the array, and returns it. */
    byte[] release() {
        bytes = null;
        return records.release();
    }

    @Override
    CompletableFuture<?> prepare() {
        bytes = records.build();
        return compressor.compress(bytes);
    }

    @Override
    Message.LogRequest stamp(LogId log, long producerId, int sequence) {
        ByteBuffer batch = requireNonNull(bytes);
        RecordBatch.stamp(batch, producerId, sequence);
        return new Message.Append(log, batch, terms);
    }

    @Override
    int bytes() {
        return records.size();
    }

    @Override
    int sequences() {
        return records.count();
    }

    @Override
    boolean isIndependent() {
        return terms.independent();
    }
}
