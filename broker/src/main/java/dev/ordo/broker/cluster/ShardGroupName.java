package dev.ordo.broker.cluster;

import dev.ordo.protocol.LogId;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of one of a topic's Raft groups, with which the names of its replicas' folders start. */
public final class ShardGroupName {
    private static final Pattern NAME = Pattern.compile(
            "(shard|groups|cuts)-(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})(?:-([0-9]{1,9}))?");

    private ShardGroupName() {}

    public static String of(LogId log) {
        return switch (log.shard()) {
            case LogId.COORDINATOR -> "groups-" + log.topicId();
            case LogId.SEQUENCER -> "cuts-" + log.topicId();
            default -> "shard-" + log.topicId() + "-" + log.shard();
        };
    }

    /** Empty for any group but a shard's. */
    public static Optional<LogId> parse(String group) {
        return parseAny(group).filter(log -> log.shard() >= 0);
    }

    /** Empty for a group that is no topic's. */
    public static Optional<LogId> parseAny(String group) {
        Matcher name = NAME.matcher(group);
        if (!name.matches()) {
            return Optional.empty();
        }
        int internal = name.group(1).equals("groups") ? LogId.COORDINATOR : LogId.SEQUENCER;
        int shard = name.group(3) == null ? internal : Integer.parseInt(name.group(3));
        return Optional.of(new LogId(UUID.fromString(name.group(2)), shard)).filter(log -> of(log).equals(group));
    }
}
