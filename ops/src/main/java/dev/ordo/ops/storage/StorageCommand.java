package dev.ordo.ops.storage;

import dev.ordo.broker.backup.Backup;
import dev.ordo.broker.backup.Recovery;
import dev.ordo.broker.backup.RecoveryReport;
import dev.ordo.broker.backup.Restore;
import dev.ordo.broker.inspect.DataInspection;
import dev.ordo.broker.inspect.InspectionException;
import dev.ordo.broker.inspect.StoredLog;
import dev.ordo.broker.inspect.StoredShard;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Progress;
import dev.ordo.ops.terminal.Table;
import dev.ordo.ops.terminal.Terminal;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ordo storage}. */
@Command(name = "storage", description = "Check, print, back up, restore and recover a broker's data.")
public final class StorageCommand {
    private static final String DATA = "A stopped broker's data directory, or a backup. Nothing in it is changed.";
    private static final String NEW_DATA = "The data directory to make. It must be new or empty.";
    private static final String JSON = "Print one JSON object.";

    private final Terminal terminal;

    public StorageCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(name = "verify", description = "Check every checksum. Exits with 1 if anything is damaged.")
    int verify(
            @Option(names = "--data", required = true, paramLabel = "DIR", description = DATA) Path data,
            @Option(names = "--json", description = JSON) boolean json) {
        return inspect(
                data, contents -> Verification.print(contents, terminal, json).intact());
    }

    @Command(name = "dump", description = "List what the directory holds, or print a topic's records as JSON lines.")
    int dump(
            @Option(names = "--data", required = true, paramLabel = "DIR", description = DATA) Path data,
            @Option(names = "--topic", paramLabel = "TOPIC", description = "A topic's name or id.") @Nullable
                    String topic,
            @Option(names = "--shard", paramLabel = "N", description = "One shard. Default: all that are here.")
                    @Nullable
                    Integer shard) {
        if (topic == null && shard != null) {
            throw Failure.usage("--shard needs --topic");
        }
        return inspect(data, contents -> {
            if (topic == null) {
                terminal.print(listing(contents));
                return true;
            }
            return new Dump(terminal).print(logsOf(contents, topic, shard));
        });
    }

    @Command(name = "backup", description = "Copy a broker's data, while it runs or not, and verify the copy.")
    int backup(
            @Option(
                            names = "--data",
                            required = true,
                            paramLabel = "DIR",
                            description = "The broker's data directory. Nothing in it is changed.")
                    Path data,
            @Option(
                            names = "--to",
                            required = true,
                            paramLabel = "DIR",
                            description = "The backup to make. It must be new or empty.")
                    Path to,
            @Option(names = "--json", description = JSON) boolean json) {
        return verify(copying("Backing up", progress -> Backup.take(data, to, progress)), json);
    }

    @Command(
            name = "restore",
            description = "Make a data directory from a backup, for a broker whose cluster still has its majority.")
    int restore(
            @Option(
                            names = "--from",
                            required = true,
                            paramLabel = "DIR",
                            description = "A backup, or any old copy of the broker's data directory.")
                    Path from,
            @Option(names = "--data", required = true, paramLabel = "DIR", description = NEW_DATA) Path data,
            @Option(names = "--json", description = JSON) boolean json) {
        Restore restore = copying("Restoring", progress -> Restore.from(from, data, progress));
        if (json) {
            terminal.printJson(restore);
            return 0;
        }
        terminal.print("""
                Restored %s for broker %d of cluster %s.
                Start that broker on it as before. It joins as a new incarnation, and gets the rest from its peers.
                """.formatted(data, restore.brokerId(), restore.clusterId()));
        restore.stranded()
                .forEach(topic -> terminal.print(
                        "Topic '%s' has too few replicas to be refilled: ordo storage recover gets its records.\n"
                                .formatted(topic)));
        return 0;
    }

    @Command(
            name = "recover",
            description = "Form a new cluster from survivors or backups, after a majority is lost for good.")
    int recover(
            @Option(
                            names = "--from",
                            required = true,
                            arity = "1..*",
                            paramLabel = "DIR",
                            description =
                                    "Stopped brokers' data directories, or backups. Give all that are left. Nothing in them is changed.")
                    List<Path> from,
            @Option(names = "--data", required = true, paramLabel = "DIR", description = NEW_DATA) Path data,
            @Option(
                            names = "--id",
                            paramLabel = "N",
                            defaultValue = "1",
                            description = "The new broker's id. Default: 1.")
                    int id,
            @Option(
                            names = "--accept-data-loss",
                            description = "Agree that records which only the lost brokers held are gone.")
                    boolean accepted,
            @Option(names = "--json", description = JSON) boolean json) {
        if (id < 1) {
            throw Failure.usage("--id must be 1 or more, not " + id);
        }
        if (!accepted) {
            throw Failure.usage("the new cluster can lack acknowledged records, and its topics get new ids;"
                    + " if the old one's majority cannot be brought back, add --accept-data-loss");
        }
        RecoveryReport report = copying("Recovering", progress -> Recovery.run(from, data, id, progress));
        if (json) {
            terminal.printJson(report);
        } else {
            terminal.print(RecoveryText.of(report, data));
        }
        return 0;
    }

    /** At least one. */
    private static List<? extends StoredLog> logsOf(DataInspection contents, String topic, @Nullable Integer number) {
        List<? extends StoredLog> here = contents.logsOf(topic, number);
        if (here.isEmpty()) {
            throw new Failure("the directory holds no shard %sof topic '%s'; leave out --topic to see what it holds"
                    .formatted(number == null ? "" : number + " ", topic));
        }
        return here;
    }

    private static String listing(DataInspection contents) {
        Table table = new Table("topic", "shard", "start_offset", "next_offset", "bytes", "later_entries", "topic_id");
        for (StoredShard shard : contents.shards()) {
            OptionalLong later = shard.entriesBeyondCheckpoint();
            table.add(
                    shard.topicName(),
                    shard.isSequencer() ? "sequencer" : shard.id().shard(),
                    shard.startOffset(),
                    shard.nextOffset(),
                    shard.bytes(),
                    later.isPresent() ? later.getAsLong() : "unknown",
                    shard.id().topicId());
        }
        return contents.owner() + "\n\n" + table.text();
    }

    /** The inspection says whether it met no damage. */
    private static int inspect(Path data, Predicate<DataInspection> inspection) {
        return explained(() -> DataInspection.of(data, inspection::test)) ? 0 : Failure.FAILED;
    }

    /** The work is given something to tell of the bytes that it copies. */
    private <T> T copying(String activity, Function<LongConsumer, T> work) {
        AtomicLong copied = new AtomicLong();
        try (Progress progress = new Progress(terminal, activity, true)) {
            return explained(() -> work.apply(bytes -> progress.show(copied.addAndGet(bytes), Progress.UNKNOWN_TOTAL)));
        }
    }

    private static <T> T explained(Supplier<T> work) {
        try {
            return work.get();
        } catch (InspectionException e) {
            String message = String.valueOf(e.getMessage());
            if (e.getCause() instanceof UncheckedIOException unchecked && unchecked.getCause() != null) {
                throw Failure.of(message.replace(": " + unchecked.getCause(), ""), unchecked.getCause());
            }
            throw new Failure(message);
        }
    }
}
