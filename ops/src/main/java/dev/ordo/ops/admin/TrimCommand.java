package dev.ordo.ops.admin;

import dev.ordo.client.Tail;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.Confirmation;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ordo topic trim}. */
@Command(name = "trim", description = "Drop a log's oldest records, for good. The others keep their offsets.")
final class TrimCommand extends LogCommand {
    @Option(names = "--before", required = true, paramLabel = "OFFSET", description = "The first offset to keep.")
    long before;

    @Mixin
    final Confirmation confirmation = new Confirmation();

    TrimCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Topic topic) {
        Topic log = shard.oneLog(topic, "a trim");
        Tail present = log.tail();
        if (before > present.nextOffset()) {
            throw new Failure("%s ends before offset %2$d: to drop all that it holds, give --before %2$d"
                    .formatted(shard.name(topic), present.nextOffset()));
        }
        if (before > present.startOffset()) {
            confirmation.require(
                    terminal,
                    "drops offsets %d to %d of %s for good"
                            .formatted(present.startOffset(), before - 1, shard.name(topic)));
        }
        Tail trimmed = log.trim(before);
        cluster.print(
                terminal,
                trimmed,
                () -> "The log starts at offset %d, and the next offset is %d.\n"
                        .formatted(trimmed.startOffset(), trimmed.nextOffset()));
    }
}
