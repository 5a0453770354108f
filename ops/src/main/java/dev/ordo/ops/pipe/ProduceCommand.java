package dev.ordo.ops.pipe;

import dev.ordo.client.Ordo;
import dev.ordo.client.OrdoException;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Signals;
import dev.ordo.ops.terminal.Terminal;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ordo produce}. */
@Command(
        name = "produce",
        description = "Append a file, or standard input, to a topic.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "%nExamples:",
            "  tail -F app.log | ordo produce logs",
            "  ordo produce orders orders.ndjson --key-field customer --compression zstd",
            "  ordo produce ledger transfer.txt --idempotency-key transfer-8812 --if-next-offset 57"
        })
public final class ProduceCommand implements Runnable {
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "TOPIC", description = "It must exist: see ordo topic create.")
    String topicName = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "Default: standard input.")
    Path file = Input.STANDARD;

    @Mixin
    final InputOptions inputOptions = new InputOptions();

    @Option(names = "--shard", paramLabel = "N", description = "Write to this shard, whatever the keys.")
    @Nullable
    Integer shard;

    @Mixin
    final ClusterOptions cluster = new ClusterOptions();

    public ProduceCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        inputOptions.check();
        Input input = new Input(terminal, file, inputOptions);
        Write write = new StreamedWrite(Topic::producer);
        Signals.interruptForReport();
        Failure failure = null;
        try (Ordo ordo = cluster.connect(terminal)) {
            Topic topic = ordo.topic(topicName);
            write.run(input, shard == null ? topic : topic.shard(shard));
        } catch (Failure | OrdoException e) {
            failure = Terminal.explain(e);
        } catch (InterruptedException e) {
            failure = new Failure("interrupted");
        }
        Report report = new Report(topicName, input.skippedLines(), write.written());
        if (cluster.json()) {
            terminal.printJson(report);
        }
        if (failure != null) {
            throw report.addTo(failure, cluster.json());
        } else if (!cluster.json()) {
            terminal.say(report.success());
        }
    }
}
