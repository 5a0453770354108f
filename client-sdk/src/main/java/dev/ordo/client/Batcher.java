package dev.ordo.client;

import static java.util.Objects.requireNonNull;

import dev.ordo.client.transport.Deadline;
import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.AppendTerms;
import dev.ordo.protocol.BatchBuilder;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.RecordBatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers one producer's records for one log into batches, and turns each batch's result into its records' receipts. */
final class Batcher {
    /** What a record's future and receipt weigh. Uncounted, tiny records would take many times the buffer. */
    private static final int BOOKKEEPING_BYTES_PER_RECORD = 64;

    /** Bookkeeping is charged for this many records at a time, to keep an atomic update off the path of each. */
    private static final int RECORDS_PER_CHARGE = 64;

    private static final int MAX_RECORDS = 16_384;

    /** What all of a producer's batchers have in common. */
    record Shared(
            BatchMemory memory,
            Turns turns,
            Callbacks callbacks,
            Failures failures,
            AppendTerms terms,
            Compressor compressor,
            Duration deadline,
            Consumer<Problem> onFailure) {}

    private final int shard;
    private final Shared shared;
    private final WriteQueue queue;

    // Guarded by the queue.
    private @Nullable Filling newest;
    private boolean closed;

    Batcher(Streams streams, Destination log, Shared shared) {
        this.shard = log.shownAs();
        this.shared = shared;
        this.queue = new WriteQueue(streams, log.shard(), shared.turns());
    }

    /** Adds a valid event that needs at most {@code size} bytes. */
    CompletableFuture<Receipt> add(Event event, long size) {
        ReceiptFuture receipt = new ReceiptFuture(shared.callbacks());
        synchronized (queue) {
            if (closed) {
                throw new IllegalStateException("this producer is closed");
            }
            if (newest != null && newest.hasRoomFor(size)) {
                newest.add(event, size, receipt);
            } else {
                // A batch tends to be as large as the one before it, so starting there saves copying.
                long expected = newest == null
                        ? 0
                        : Math.min(
                                newest.batch.records().size(), shared.memory().firstBytes());
                newest = new Filling(Math.max(expected, RecordBatch.HEADER_BYTES + size));
                newest.add(event, size, receipt);
                if (!newest.hasRoomFor(size)) {
                    newest.batch.seal();
                }
                newest.submit();
            }
        }
        return receipt;
    }

    /** The batch that the last {@link #add} went into. */
    Batch newestBatch() {
        synchronized (queue) {
            return requireNonNull(newest).batch;
        }
    }

    /** Completes once the futures of all records so far have, whether they failed or not. */
    CompletableFuture<Void> settled() {
        synchronized (queue) {
            return newest == null ? CompletableFuture.completedFuture(null) : newest.settled;
        }
    }

    void close() {
        synchronized (queue) {
            closed = true;
        }
    }

    /** A batch, with the futures of its records and the memory that is charged for both. */
    private final class Filling {
        private final Batch batch;
        private final CompletableFuture<Void> settled = new CompletableFuture<>();
        private List<ReceiptFuture> receipts = new ArrayList<>();
        private long bookkeepingBytes;

        Filling(long capacity) {
            batch = new Batch(
                    new BatchBuilder(shared.memory().allocate(capacity)),
                    shared.terms(),
                    shared.compressor(),
                    Deadline.after(shared.deadline()));
        }

        boolean hasRoomFor(long size) {
            return !batch.isSealed()
                    && batch.records().size() + size <= BatchMemory.FULL_BATCH_BYTES
                    && receipts.size() < MAX_RECORDS;
        }

        void add(Event event, long size, ReceiptFuture receipt) {
            BatchBuilder records = batch.records();
            byte[] array = records.array();
            if (records.size() + size > array.length && records.count() > 0) {
                records.moveTo(shared.memory().allocate(records.size() + size));
                shared.memory().free(array, true, 0);
            }
            Batch.encode(event, records);
            receipts.add(receipt);
            if (receipts.size() % RECORDS_PER_CHARGE == 0) {
                bookkeepingBytes += RECORDS_PER_CHARGE * BOOKKEEPING_BYTES_PER_RECORD;
                shared.memory().charge(RECORDS_PER_CHARGE * BOOKKEEPING_BYTES_PER_RECORD);
            }
        }

        void submit() {
            batch.result().whenComplete((appended, failure) -> {
                if (failure == null) {
                    onAppended(appended);
                } else {
                    onFailed(Failures.problemIn(failure));
                }
            });
            queue.submit(batch);
        }

        private void onAppended(Message.Appended appended) {
            // With callbacks still to run, a short cut would let this record's receipt overtake theirs.
            if (receipts.size() == 1
                    && shared.callbacks().isIdle()
                    && receipts.get(0).handToWaiter(receipt(appended, 0))) {
                finish(true);
                return;
            }
            shared.callbacks().execute(() -> {
                for (int i = 0; i < receipts.size(); i++) {
                    receipts.get(i).complete(receipt(appended, i));
                }
                finish(true);
            });
        }

        private void onFailed(Problem problem) {
            shared.onFailure().accept(problem);
            shared.callbacks().execute(() -> {
                OrdoException failure = shared.failures().explain(problem);
                receipts.forEach(receipt -> receipt.completeExceptionally(failure));
                // The socket may not have read a failed batch's bytes yet, so nothing else may be written over them.
                finish(false);
            });
        }

        private Receipt receipt(Message.Appended appended, int index) {
            return new Receipt(shard, appended.offset() + index, appended.timestamp());
        }

        private void finish(boolean arrayIsReusable) {
            receipts = List.of();
            shared.memory().free(batch.release(), arrayIsReusable, bookkeepingBytes);
            settled.complete(null);
        }
    }
}
