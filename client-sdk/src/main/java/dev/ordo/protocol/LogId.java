package dev.ordo.protocol;

import java.util.UUID;

/** One shard of one topic. The topic goes by id, so a request can never reach a later topic of the same name. */
public record LogId(UUID topicId, int shard) {
    /** In the place of a shard: the coordinator of the topic's consumer groups, which is placed and reached like one. */
    public static final int COORDINATOR = -1;

    /** Likewise the group that orders the shards of a global topic that has several. Only brokers address it. */
    public static final int SEQUENCER = -2;

    public static LogId sequencerOf(UUID topicId) {
        return new LogId(topicId, SEQUENCER);
    }

    public static LogId coordinatorOf(UUID topicId) {
        return new LogId(topicId, COORDINATOR);
    }
}
