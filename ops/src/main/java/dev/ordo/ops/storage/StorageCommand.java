package dev.ordo.ops.storage;

import dev.ordo.broker.inspect.DataInspection;
import dev.ordo.broker.inspect.InspectionException;
import dev.ordo.broker.inspect.StoredShard;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Table;
import dev.ordo.ops.terminal.Terminal;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ordo storage}. */
@Command(name = "storage", description = "Look into the data directory of a stopped broker.")
public final class StorageCommand {
    private static final String DATA = "The data directory. Nothing in it is changed.";

    private final Terminal terminal;

    public StorageCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(name = "verify", description = "Check every checksum. Exits with 1 if anything is damaged.")
    int verify(
            @Option(names = "--data", required = true, paramLabel = "DIR", description = DATA) Path data,
            @Option(names = "--json", description = "Print one JSON object.") boolean json) {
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
            return new Dump(terminal).print(shardsOf(contents, topic, shard));
        });
    }

    /** At least one. */
    private static List<StoredShard> shardsOf(DataInspection contents, String topic, @Nullable Integer number) {
        List<StoredShard> here = contents.shards().stream()
                .filter(shard -> topic.equals(shard.topicName())
                        || topic.equals(shard.id().topicId().toString()))
                .filter(shard -> number == null || number == shard.id().shard())
                .toList();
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
                    shard.id().shard(),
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
        try {
            return DataInspection.of(data, inspection::test) ? 0 : Failure.FAILED;
        } catch (InspectionException e) {
            throw new Failure(String.valueOf(e.getMessage()));
        }
    }
}
