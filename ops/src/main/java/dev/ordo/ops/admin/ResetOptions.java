package dev.ordo.ops.admin;

import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.ShardOption;
import dev.ordo.protocol.ResetTo;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where {@code ordo group reset} moves a group. A time has its own option, as epoch milliseconds look like an offset. */
final class ResetOptions {
    @Option(names = "--to", paramLabel = "WHERE", description = "earliest, latest or an offset.")
    @Nullable
    String to;

    @Option(
            names = "--to-time",
            paramLabel = "TIME",
            description = "RFC 3339, epoch milliseconds, or an age such as 15m.")
    @Nullable
    Instant time;

    @Mixin
    final ShardOption shard = new ShardOption();

    ResetTo target(Topic topic) {
        ResetTo place = place(topic);
        Integer only = shard.number();
        return only == null ? place : place.inShard(only);
    }

    private ResetTo place(Topic topic) {
        if (to == null && time != null) {
            return ResetTo.time(time);
        } else if (to == null || time != null) {
            throw Failure.usage("say where to with one of --to and --to-time");
        } else if (to.equalsIgnoreCase("earliest")) {
            return ResetTo.earliest();
        } else if (to.equalsIgnoreCase("latest")) {
            return ResetTo.latest();
        } else if (to.matches("[0-9]{1,18}")) {
            shard.oneLog(topic, "an offset");
            return ResetTo.offset(Long.parseLong(to));
        }
        throw Failure.usage(
                "--to takes earliest, latest or an offset, not '%s'; for a time, use --to-time".formatted(to));
    }
}
