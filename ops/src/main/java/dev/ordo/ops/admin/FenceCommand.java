package dev.ordo.ops.admin;

import dev.ordo.client.Condition;
import dev.ordo.client.Fence;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ordo topic fence} and {@code ordo topic lift}. */
abstract class FenceCommand extends LogCommand {
    @Option(
            names = "--if-epoch",
            paramLabel = "EPOCH",
            description = "Only if this epoch is in force, where 0 means no fence.")
    @Nullable
    Long epoch;

    FenceCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    final void run(Topic topic) {
        Fence fence = move(shard.oneLog(topic, "a fence"), epoch == null ? Condition.none() : Condition.epoch(epoch));
        String needs = fence.epoch() == 0 ? "no epoch" : "--if-epoch " + fence.epoch();
        cluster.print(
                terminal,
                fence,
                () -> "Appends now need %s. The next offset is %d.\n".formatted(needs, fence.nextOffset()));
    }

    abstract Fence move(Topic log, Condition condition);

    @Command(name = "fence", description = "Take a log over: raise its epoch, which shuts out every other writer.")
    static final class Raise extends FenceCommand {
        Raise(Terminal terminal) {
            super(terminal);
        }

        @Override
        Fence move(Topic log, Condition condition) {
            return log.fence(condition);
        }
    }

    @Command(name = "lift", description = "Lift a log's fence, so that appends need no epoch.")
    static final class Lift extends FenceCommand {
        Lift(Terminal terminal) {
            super(terminal);
        }

        @Override
        Fence move(Topic log, Condition condition) {
            return log.liftFence(condition);
        }
    }
}
