package dev.ordo.ops.pipe;

import dev.ordo.client.Entry;
import dev.ordo.client.From;
import dev.ordo.client.Ordo;
import dev.ordo.client.Reader;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.Units;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ordo consume}. */
@Command(name = "consume", description = "Print a topic's records, up to its tail or for ever.")
public final class ConsumeCommand implements Runnable {
    private static final Duration POLL = Duration.ofMinutes(1);

    private final Terminal terminal;

    @Parameters(paramLabel = "TOPIC")
    String topicName = "";

    @Option(names = "--from", paramLabel = "WHERE", description = "earliest (default), latest or an offset.")
    @Nullable
    String from;

    @Option(names = "--since", paramLabel = "TIME", description = "Start at a time: RFC 3339 or epoch milliseconds.")
    @Nullable
    String since;

    @Option(names = "--last", paramLabel = "N", description = "Start N records before the tail of each shard.")
    @Nullable
    Long last;

    @Option(names = "--shard", paramLabel = "N", description = "Read one shard. Default: all, each in its order.")
    @Nullable
    Integer shard;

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

    @Mixin
    final ClusterOptions cluster = new ClusterOptions();

    public ConsumeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        From start = start();
        Format chosen = format();
        try (Ordo ordo = cluster.connect(terminal)) {
            Topic topic = ordo.topic(topicName);
            RecordOutput output = new RecordOutput(terminal.out(), chosen, topic.ordering() == Ordering.SHARDED);
            try (Reader reader = (shard == null ? topic : topic.shard(shard)).read(start)) {
                do {
                    print(follow ? reader.poll(POLL) : reader.untilTail(), output);
                } while (follow);
            }
        } catch (IOException e) {
            throw terminal.outputFailure(e);
        }
    }

    /** Flushes after a failed read too, so that the output ends with a whole record. */
    private static void print(Iterable<Entry> entries, RecordOutput output) throws IOException {
        try {
            for (Entry entry : entries) {
                output.write(entry);
            }
        } finally {
            output.flush();
        }
    }

    private Format format() {
        if (cluster.json() && format != null && format != Format.JSONL) {
            throw Failure.usage("--json means --format jsonl: leave it out to get --format " + format);
        }
        return Objects.requireNonNullElse(format, cluster.json() ? Format.JSONL : Format.LINES);
    }

    private From start() {
        if (Stream.of(from, since, last).filter(Objects::nonNull).count() > 1) {
            throw Failure.usage("give only one of --from, --since and --last");
        }
        if (since != null) {
            return From.since(Instant.ofEpochMilli(Units.parseTime(since)));
        } else if (last != null) {
            return From.last(last);
        } else if (from == null || from.equalsIgnoreCase("earliest")) {
            return From.earliest();
        } else if (from.equalsIgnoreCase("latest")) {
            return From.latest();
        } else if (from.matches("[0-9]{1,18}")) {
            return From.offset(Long.parseLong(from));
        }
        throw Failure.usage(
                "--from takes earliest, latest or an offset, not '%s'; for a time, use --since".formatted(from));
    }
}
