package dev.ordo.ops.pipe;

import dev.ordo.broker.recordjson.RecordFields;
import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.OrdoException;
import dev.ordo.client.Producer;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ordo produce}. */
@Command(name = "produce", description = "Append a file, or standard input, to a topic.")
public final class ProduceCommand implements Runnable {
    private static final Path STANDARD_INPUT = Path.of("-");

    private final Terminal terminal;
    private final Deliveries deliveries = new Deliveries();

    @Parameters(index = "0", paramLabel = "TOPIC")
    String topicName = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "Default: standard input.")
    Path file = STANDARD_INPUT;

    @Option(
            names = "--format",
            paramLabel = "lines|jsonl|raw",
            description = "lines (default): a value a line. jsonl: a record a line, as consume prints it."
                    + " raw: all input is one value.")
    Format format = Format.LINES;

    @Option(names = "--key", paramLabel = "KEY", description = "The key of every record.")
    @Nullable
    String key;

    @Option(names = "--key-field", paramLabel = "FIELD", description = "Values are JSON objects, keyed by this field.")
    @Nullable
    String keyField;

    @Mixin
    final ClusterOptions cluster = new ClusterOptions();

    public ProduceCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        checkOptions();
        try (Ordo ordo = cluster.connect(terminal)) {
            Topic topic = ordo.topic(topicName);
            try {
                // A file can be read twice, so a bad line in it need not leave it half written.
                if (!file.equals(STANDARD_INPUT) && Files.isRegularFile(file)) {
                    forEachRecord(input -> {});
                }
                write(topic);
            } catch (Failure | OrdoException e) {
                Failure cause = Terminal.explain(e);
                throw new Failure(cause.exitCode(), cause.getMessage() + ". " + deliveries.summary());
            }
        }
        if (cluster.json()) {
            terminal.printJson(Map.of("topic", topicName, "records", deliveries.written()));
        } else {
            terminal.say("Wrote %s to %s.".formatted(Deliveries.count(deliveries.written()), topicName));
        }
    }

    private void checkOptions() {
        if (key != null && keyField != null) {
            throw Failure.usage("give --key or --key-field, not both");
        }
        if (format == Format.JSONL && (key != null || keyField != null)) {
            throw Failure.usage("with --format jsonl each line is a whole record, key included;"
                    + " to store your own JSON lines under a key, leave --format out");
        }
        if (key != null && key.indexOf('\uFFFD') >= 0) {
            throw Failure.usage("--key has bytes that this locale cannot decode: set LC_ALL=C.UTF-8,"
                    + " or give the key in --format jsonl");
        }
    }

    private void write(Topic topic) {
        Producer producer = topic.producer();
        try {
            forEachRecord(input -> deliveries.add(input.line(), producer.send(event(input.record()))));
        } finally {
            // If this throws, it rightly hides a bad line: records before that line are in doubt.
            producer.close();
        }
    }

    private void forEachRecord(Consumer<RecordInput> action) {
        boolean isPipe = file.equals(STANDARD_INPUT);
        try (InputStream in = isPipe ? terminal.in() : Files.newInputStream(file)) {
            RecordInput input =
                    new RecordInput(in, format, key == null ? null : key.getBytes(StandardCharsets.UTF_8), keyField);
            try {
                while (input.next()) {
                    action.accept(input);
                }
            } catch (ProblemException e) {
                throw badInput(input.line(), e.problem().detail());
            }
        } catch (IOException e) {
            throw Failure.of("cannot read " + (isPipe ? "standard input" : file), e);
        }
    }

    private Failure badInput(long line, String detail) {
        if (format == Format.RAW) {
            return new Failure(detail);
        }
        String hint = format == Format.JSONL && line == 1 ? " (to store lines as they are, leave --format out)" : "";
        return new Failure("line " + line + ": " + detail + hint);
    }

    private static Event event(RecordFields record) {
        byte[] key = record.key().toArray();
        byte[] value = record.value().toArray();
        return record.headers().isEmpty() ? Event.of(key, value) : Event.of(key, value, record.headers());
    }
}
