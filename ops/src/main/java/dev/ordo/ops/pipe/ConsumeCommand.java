package dev.ordo.ops.pipe;

import dev.ordo.client.Entry;
import dev.ordo.client.From;
import dev.ordo.client.OffsetBeyondTail;
import dev.ordo.client.OffsetTrimmed;
import dev.ordo.client.Ordo;
import dev.ordo.client.Page;
import dev.ordo.client.Reader;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Progress;
import dev.ordo.ops.terminal.ShardOption;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.ops.terminal.Wiring;
import dev.ordo.protocol.Ordering;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ordo consume}. */
@Command(
        name = "consume",
        description = "Print a topic's records, up to its tail or for ever.",
        footer = {
            "%nExamples:",
            "  ordo consume logs --since 15m --follow",
            "  ordo consume orders --shard 3 --from 1200 --json",
            "  ordo consume orders --format jsonl | ordo produce orders-copy --format jsonl"
        })
public final class ConsumeCommand implements Runnable {
    /** How soon a follower of an idle topic notices that nobody reads its output. */
    private static final Duration POLL = Duration.ofMillis(250);

    private final Terminal terminal;

    @Parameters(paramLabel = "TOPIC", description = "The topic to read.")
    String topicName = "";

    @Mixin
    final StartOptions start = new StartOptions();

    @Option(
            names = {"-f", "--follow"},
            description = "Wait for new records at the tail.")
    boolean follow;

    @Option(
            names = "--format",
            paramLabel = "lines|jsonl|raw",
            description = "lines (default): a value a line. jsonl (as --json): a whole record a line."
                    + " raw: the values end to end.")
    @Nullable
    Format format;

    @Option(names = "--print-cursor", description = "At the tail, print a cursor to standard error.")
    boolean printCursor;

    @Mixin
    final ClusterOptions cluster = new ClusterOptions();

    public ConsumeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        From position = start.position();
        checkOptions();
        try (Ordo ordo = cluster.connect(terminal)) {
            Topic topic = ordo.topic(topicName);
            try (Reader reader = start.source(topic).read(position)) {
                start.shortfall(topic, reader).ifPresent(terminal::warn);
                print(reader, topic.ordering() == Ordering.SHARDED);
                if (printCursor) {
                    terminal.say(reader.cursor());
                }
            } catch (OffsetTrimmed e) {
                throw trimmed(topic, e);
            } catch (OffsetBeyondTail e) {
                throw new Failure(e.getMessage() + ": start no later than that, or with --from latest");
            }
        } catch (IOException e) {
            throw terminal.outputFailure(e);
        }
    }

    private void checkOptions() {
        if (cluster.json() && format != null && format != Format.JSONL) {
            throw Failure.usage("--json means --format jsonl: leave it out to get --format " + format);
        }
        if (follow && printCursor) {
            throw Failure.usage("--print-cursor tells where a read ended, and --follow never ends: give one of them");
        }
    }

    private void print(Reader reader, boolean showsShard) throws IOException {
        Format chosen = Objects.requireNonNullElse(format, cluster.json() ? Format.JSONL : Format.LINES);
        // Unless the records go to a file, they or a later command may be using the terminal.
        boolean showsProgress = !follow && terminal.wiring().out() == Wiring.End.FILE;
        try (Progress progress = new Progress(terminal, "Saving", showsProgress)) {
            RecordOutput output = new RecordOutput(terminal.out(), chosen, showsShard, progress);
            do {
                print(follow ? nextPage(reader) : reader.untilTail(), output);
            } while (follow);
        }
    }

    private Page nextPage(Reader reader) {
        Page page = reader.poll(POLL);
        if (page.isEmpty() && terminal.readerHasGone()) {
            throw Failure.readerHasGone();
        }
        return page;
    }

    /** Flushes after a failed read too, so that the output holds all that was read. */
    private static void print(Iterable<Entry> entries, RecordOutput output) throws IOException {
        try {
            for (Entry entry : entries) {
                output.write(entry);
            }
        } finally {
            output.flush();
        }
    }

    private static Failure trimmed(Topic topic, OffsetTrimmed e) {
        return new Failure(
                "%s has dropped records that this read needs, and now starts at offset %d: to do without them, use --from earliest"
                        .formatted(ShardOption.name(topic, e.shard()), e.startOffset()));
    }
}
