package dev.ordo.broker.cluster;

import dev.ordo.protocol.LogId;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of a shard's or a coordinator's Raft group, with which the names of its replicas' folders start. */
public final class ShardGroupName {
    private static final Pattern NAME =
            Pattern.compile("shard-(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})-([0-9]{1,9})");

    private ShardGroupName() {}

    static String of(LogId log) {
        return switch (log.shard()) {
            case LogId.COORDINATOR -> "groups-" + log.topicId();
            case LogId.SEQUENCER -> "cuts-" + log.topicId();
            default -> "shard-" + log.topicId() + "-" + log.shard();
        };
    }

    /** Empty for any group but a shard's. */
    public static Optional<LogId> parse(String group) {
        Matcher name = NAME.matcher(group);
        return name.matches()
                ? Optional.of(new LogId(UUID.fromString(name.group(1)), Integer.parseInt(name.group(2))))
                : Optional.empty();
    }
}
