package dev.ordo.ops.pipe;

import dev.ordo.client.From;
import dev.ordo.client.Reader;
import dev.ordo.client.Tail;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.ShardOption;
import dev.ordo.protocol.CursorText;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which logs {@code ordo consume} reads, and where it starts in them. */
final class StartOptions {
    @Option(names = "--from", paramLabel = "WHERE", description = "earliest (default), latest or an offset.")
    @Nullable
    String from;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Start at a time: RFC 3339, epoch milliseconds, or an age such as 15m.")
    @Nullable
    Instant since;

    @Option(names = "--last", paramLabel = "N", description = "Start N records before the tail of each shard.")
    @Nullable
    Long last;

    @Option(names = "--cursor", paramLabel = "CURSOR", description = "Go on from --print-cursor, or from an HTTP read.")
    @Nullable
    String cursor;

    @Mixin
    final ShardOption shard = new ShardOption();

    From position() {
        if (Stream.of(from, since, last, cursor).filter(Objects::nonNull).count() > 1) {
            throw Failure.usage("give only one of --from, --since, --last and --cursor");
        }
        if (since != null) {
            return From.since(since);
        } else if (last != null) {
            return From.last(last);
        } else if (cursor != null) {
            return From.cursor(cursor);
        } else if (from == null || from.equalsIgnoreCase("earliest")) {
            return From.earliest();
        } else if (from.equalsIgnoreCase("latest")) {
            return From.latest();
        } else if (isOffset(from)) {
            return From.offset(Long.parseLong(from));
        }
        throw Failure.usage(
                "--from takes earliest, latest or an offset, not '%s'; for a time, use --since".formatted(from));
    }

    /** A group keeps its own positions, and takes from here only where to start if it has none. */
    boolean startsGroupAtLatest() {
        boolean isAnEnd = from == null || from.matches("(?i)earliest|latest");
        if (!isAnEnd || Stream.of(since, last, cursor, shard.number()).anyMatch(Objects::nonNull)) {
            throw Failure.usage("a group chooses its shards and goes on from its commits, so of the ways to start it"
                    + " takes only --from earliest or latest; to move it, use ordo group reset");
        }
        return "latest".equalsIgnoreCase(from);
    }

    Topic source(Topic topic) {
        return from != null && isOffset(from) ? shard.oneLog(topic, "an offset") : shard.of(topic);
    }

    /** A time or a count chooses among the records that are kept, and the user must hear if that may not be all. */
    Optional<String> shortfall(Topic topic, Reader unread) {
        if (since == null && last == null) {
            return Optional.empty();
        }
        CursorText start = CursorText.parse(unread.cursor(), topic.name());
        for (Map.Entry<Integer, Topic> log : shard.logs(topic).entrySet()) {
            Tail tail = log.getValue().tail();
            boolean startsAtCut =
                    tail.startOffset() > 0 && start.offsets()[log.getKey() - start.firstShard()] <= tail.startOffset();
            if (startsAtCut && (last == null || last > tail.nextOffset() - tail.startOffset())) {
                return Optional.of("%s keeps nothing before offset %d, so %s may reach further back than the records do"
                        .formatted(
                                ShardOption.name(topic, log.getKey()),
                                tail.startOffset(),
                                last == null ? "--since" : "--last"));
            }
        }
        return Optional.empty();
    }

    private static boolean isOffset(String text) {
        return text.matches("[0-9]{1,18}");
    }
}
