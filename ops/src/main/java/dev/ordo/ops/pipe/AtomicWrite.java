package dev.ordo.ops.pipe;

import dev.ordo.client.AppendOptions;
import dev.ordo.client.Event;
import dev.ordo.client.PartlyWritten;
import dev.ordo.client.Receipt;
import dev.ordo.client.Receipts;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Reads the whole input, and then sends it as one append, which each log takes whole or not at all. */
final class AtomicWrite implements Write, Input.Sink {
    private record Line(long number, Event event, CompletableFuture<Receipt> receipt) {}

    private final AppendOptions options;
    private final Deliveries deliveries;
    private final List<Line> lines = new ArrayList<>();
    private long bytes;
    private @Nullable Receipts receipts;

    AtomicWrite(AppendOptions options, Deliveries deliveries) {
        this.options = options;
        this.deliveries = deliveries;
    }

    @Override
    public void run(Input input, Topic topic) throws InterruptedException {
        input.readInto(this, "Reading");
        if (lines.isEmpty()) {
            throw new Failure("the input holds no records, and an atomic append needs one");
        }
        for (Line line : lines) {
            deliveries.add(line.number(), line.receipt());
        }
        // On this thread, a signal would end the wait for the answer, and leave every line in doubt.
        FutureTask<Receipts> append = new FutureTask<>(() -> append(topic));
        Thread thread = new Thread(append, "ordo-append");
        thread.setDaemon(true);
        thread.start();
        try {
            receipts = append.get();
        } catch (ExecutionException e) {
            throw Terminal.explain(e);
        }
    }

    @Override
    public void accept(RecordInput record) {
        bytes += record.recordBytes();
        if (bytes > Limits.MAX_REQUEST_BYTES || lines.size() == Limits.MAX_BATCH_RECORDS) {
            throw new Failure("line %d: one atomic append holds at most %d records and %s; split the input"
                    .formatted(record.line(), Limits.MAX_BATCH_RECORDS, Units.formatSize(Limits.MAX_REQUEST_BYTES)));
        }
        lines.add(new Line(record.line(), record.event(), new CompletableFuture<>()));
    }

    @Override
    public @Nullable Receipts receipts() {
        return receipts;
    }

    private Receipts append(Topic topic) {
        try {
            Receipts answer = topic.append(lines.stream().map(Line::event).toList(), options);
            for (int i = 0; i < lines.size(); i++) {
                lines.get(i).receipt().complete(answer.get(i));
            }
            return answer;
        } catch (PartlyWritten e) {
            for (int i = 0; i < lines.size(); i++) {
                settle(lines.get(i), e, i);
            }
            throw e;
        } catch (RuntimeException e) {
            lines.forEach(line -> line.receipt().completeExceptionally(e));
            throw e;
        }
    }

    private static void settle(Line line, PartlyWritten partly, int index) {
        try {
            line.receipt().complete(partly.receipt(index));
        } catch (RuntimeException e) {
            line.receipt().completeExceptionally(e);
        }
    }
}
