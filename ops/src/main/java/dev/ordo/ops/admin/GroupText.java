package dev.ordo.ops.admin;

import dev.ordo.ops.terminal.Table;
import dev.ordo.protocol.GroupStatus;
import dev.ordo.protocol.OffsetMove;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Consumer groups as people read them. */
final class GroupText {
    private static final String NONE = "none";
    private static final String UNKNOWN = "?";

    private GroupText() {}

    static String summary(List<GroupStatus> groups) {
        Table table = new Table("group", "members", "lag");
        groups.forEach(group -> table.add(group.name(), group.members().size(), lag(group.lag(), group.overtaken())));
        return table.text();
    }

    static String details(GroupStatus group) {
        Table table = new Table("shard", "member", "committed", "start-offset", "next-offset", "lag");
        for (GroupStatus.Shard shard : Objects.requireNonNull(group.shards())) {
            table.add(
                    shard.shard(),
                    Objects.toString(shard.member(), NONE),
                    Objects.toString(shard.committed(), NONE),
                    Objects.toString(shard.startOffset(), UNKNOWN),
                    Objects.toString(shard.nextOffset(), UNKNOWN),
                    lag(shard.lag(), shard.overtaken()));
        }
        String cure = "\nRecords were dropped before the group read them. It reads on after ordo group reset.\n";
        return summary(List.of(group)) + "\n" + table.text() + (group.overtaken() ? cure : "");
    }

    static String moves(List<OffsetMove> moves) {
        Table table = new Table("shard", "from", "to");
        moves.forEach(move -> table.add(move.shard(), Objects.toString(move.from(), NONE), move.to()));
        return table.text();
    }

    /** Completes "this makes the group". A shard with nothing committed counts from offset 0. */
    static String consequence(List<OffsetMove> moves) {
        long skipped = 0;
        long repeated = 0;
        for (OffsetMove move : moves) {
            long distance = move.to() - Objects.requireNonNullElse(move.from(), 0L);
            skipped += Math.max(0, distance);
            repeated += Math.max(0, -distance);
        }
        return "skip %d and repeat %d of the topic's records".formatted(skipped, repeated);
    }

    private static String lag(@Nullable Long lag, boolean overtaken) {
        return Objects.toString(lag, UNKNOWN) + (overtaken ? " (overtaken)" : "");
    }
}
