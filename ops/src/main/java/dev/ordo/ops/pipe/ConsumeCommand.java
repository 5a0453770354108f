package dev.ordo.ops.pipe;

import dev.ordo.client.ConsumerOptions;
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
import dev.ordo.ops.terminal.Signals;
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
            "  ordo consume orders --group billing --follow",
            "  ordo consume orders --format jsonl | ordo produce orders-copy --format jsonl"
        })
public final class ConsumeCommand implements Runnable {
    /** How soon a follower of an idle topic notices that nobody reads its output. */
    private static final Duration POLL = Duration.ofMillis(250);

    /** Short, so that the run after one that was killed soon gets its shards. It is renewed in the background. */
    private static final Duration LEASE = Duration.ofSeconds(10);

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

    @Option(
            names = "--group",
            paramLabel = "GROUP",
            description = "Read as a member of this group, from its commits, and commit what was printed.")
    @Nullable
    String group;

    @Option(names = "--member", paramLabel = "NAME", description = "Its name in the group. Default: a random one.")
    @Nullable
    String member;

    @Option(names = "--print-cursor", description = "At the tail, print a cursor to standard error.")
    boolean printCursor;

    @Mixin
    final ClusterOptions cluster = new ClusterOptions();

    public ConsumeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        checkOptions();
        From position = start.position();
        ConsumerOptions membership = group == null ? ConsumerOptions.defaults() : membership();
        // Unless the records go to a file, they or a later command may be using the terminal.
        boolean showsProgress = !follow && terminal.wiring().out() == Wiring.End.FILE;
        try (Ordo ordo = cluster.connect(terminal);
                Progress progress = new Progress(terminal, "Saving", showsProgress)) {
            Topic topic = ordo.topic(topicName);
            Format chosen = Objects.requireNonNullElse(format, cluster.json() ? Format.JSONL : Format.LINES);
            RecordOutput output =
                    new RecordOutput(terminal.out(), chosen, topic.ordering() == Ordering.SHARDED, progress);
            if (group == null) {
                readAlone(topic, position, output);
            } else {
                readInGroup(topic, group, membership, output);
            }
        } catch (IOException e) {
            throw terminal.outputFailure(e);
        }
    }

    private void checkOptions() {
        if (cluster.json() && format != null && format != Format.JSONL) {
            throw Failure.usage("--json means --format jsonl: leave it out to get --format " + format);
        }
        if (printCursor && (follow || group != null)) {
            throw Failure.usage("--print-cursor tells where a plain read ended: leave out --follow and --group");
        }
        if (member != null && group == null) {
            throw Failure.usage("--member is a name within a group: add --group");
        }
    }

    private ConsumerOptions membership() {
        ConsumerOptions options = ConsumerOptions.defaults().withLease(LEASE);
        options = member == null ? options : options.withMember(member);
        return start.startsGroupAtLatest() ? options.startingAtLatest() : options;
    }

    private void readAlone(Topic topic, From position, RecordOutput output) throws IOException {
        try (Reader reader = start.source(topic).read(position)) {
            start.shortfall(topic, reader).ifPresent(terminal::warn);
            do {
                output.print(follow ? nextPage(reader) : reader.untilTail());
            } while (follow);
            if (printCursor) {
                output.besideProgress(() -> terminal.say(reader.cursor()));
            }
        } catch (OffsetTrimmed e) {
            throw trimmed(topic, e, "--from earliest");
        } catch (OffsetBeyondTail e) {
            throw new Failure(e.getMessage() + ": start no later than that, or with --from latest");
        }
    }

    private Page nextPage(Reader reader) {
        Page page = reader.poll(POLL);
        if (page.isEmpty() && terminal.readerHasGone()) {
            throw Failure.readerHasGone();
        }
        return page;
    }

    private void readInGroup(Topic topic, String name, ConsumerOptions membership, RecordOutput output)
            throws IOException {
        Signals.interruptThisThread();
        try (GroupRead read = new GroupRead(terminal, topic, name, membership, output)) {
            if (follow) {
                read.follow();
            } else {
                read.untilTail(cluster.timeout());
            }
        } catch (OffsetTrimmed e) {
            // Without the shard, the reset would also make the group repeat all that the others keep.
            String shard = topic.ordering() == Ordering.SHARDED ? " --shard " + e.shard() : "";
            throw trimmed(topic, e, "ordo group reset %s %s --to earliest%s".formatted(topicName, name, shard));
        }
    }

    private static Failure trimmed(Topic topic, OffsetTrimmed e, String cure) {
        return new Failure(
                "%s has dropped records that this read needs, and now starts at offset %d: to do without them, use %s"
                        .formatted(ShardOption.name(topic, e.shard()), e.startOffset(), cure));
    }
}
