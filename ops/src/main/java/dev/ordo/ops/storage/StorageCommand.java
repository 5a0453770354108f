package dev.ordo.ops.storage;

import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.storage.StoppedDirectory;
import dev.ordo.storage.StorageException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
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
        return inspect(data, contents -> new Verification(terminal, contents, json).run());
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
                terminal.print(contents.listing());
                return true;
            }
            return new Dump(terminal).print(contents.shardsOf(topic, shard));
        });
    }

    /** The inspection says whether it met no damage. */
    private static int inspect(Path data, Predicate<Contents> inspection) {
        try (StoppedDirectory directory = StoppedDirectory.open(data)) {
            return inspection.test(new Contents(directory)) ? 0 : Failure.FAILED;
        } catch (StorageException e) {
            throw new Failure(String.valueOf(e.getMessage()));
        } catch (UncheckedIOException e) {
            throw new Failure(String.valueOf(e.getMessage()));
        }
    }
}
