package dev.ordo.ops.pipe;

import dev.ordo.client.Ordo;
import dev.ordo.client.OrdoException;
import dev.ordo.client.Receipts;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Signals;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.Ordering;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ordo produce}. */
@Command(
        name = "produce",
        description = "Append a file, or standard input, to a topic.",
        footer = {
            "%nExamples:",
            "  tail -F app.log | ordo produce logs",
            "  ordo produce orders orders.ndjson --key-field customer --compression zstd",
            "  ordo produce ledger transfer.txt --idempotency-key transfer-8812 --if-next-offset 57"
        })
public final class ProduceCommand implements Runnable {
    /** How long an interrupted command waits to learn what became of the records that it has sent. */
    private static final Duration PATIENCE_AFTER_SIGNAL = Duration.ofSeconds(5);

    /** A closed client has decided every outcome, but may still be handing them out. */
    private static final Duration PATIENCE_AFTER_CLOSE = Duration.ofSeconds(1);

    private final Terminal terminal;
    private final Deliveries deliveries = new Deliveries();

    @Parameters(index = "0", paramLabel = "TOPIC", description = "It must exist: see ordo topic create.")
    String topicName = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "Default: standard input.")
    Path file = Input.STANDARD;

    @Mixin
    final InputOptions inputOptions = new InputOptions();

    @Mixin
    final WriteOptions writeOptions = new WriteOptions();

    @Mixin
    final ClusterOptions cluster = new ClusterOptions();

    public ProduceCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        inputOptions.check();
        Input input = new Input(terminal, file, inputOptions);
        Write write = writeOptions.toWrite(deliveries);
        Signals.interruptForReport();
        Failure failure = null;
        Report.Append append = null;
        try (Ordo ordo = cluster.connect(terminal)) {
            try {
                append = write(write, input, ordo.topic(topicName));
            } catch (InterruptedException e) {
                failure = new Failure("interrupted");
                awaitAnswers(PATIENCE_AFTER_SIGNAL);
            }
        } catch (Failure | OrdoException e) {
            failure = Terminal.explain(e);
        }
        awaitAnswers(PATIENCE_AFTER_CLOSE);
        conclude(new Report(topicName, deliveries.written(), input.skippedLines(), append), failure);
    }

    private Report.@Nullable Append write(Write write, Input input, Topic topic) throws InterruptedException {
        write.run(input, writeOptions.target(topic));
        Receipts receipts = write.receipts();
        return receipts == null ? null : Report.Append.of(receipts, topic.ordering() == Ordering.SHARDED);
    }

    private void awaitAnswers(Duration patience) {
        try {
            deliveries.awaitAnswers(patience);
        } catch (InterruptedException e) {
            // The lines that have no answer yet are reported as unknown.
        }
    }

    private void conclude(Report report, @Nullable Failure failure) {
        if (cluster.json()) {
            try {
                terminal.printJson(report);
            } catch (Failure unprinted) {
                // That nobody reads the report must not pass for the outcome of the write.
                throw report.addTo(failure == null ? unprinted : failure, false);
            }
        }
        if (failure != null) {
            throw report.addTo(failure, cluster.json());
        } else if (!cluster.json()) {
            terminal.say(report.success());
        }
    }
}
