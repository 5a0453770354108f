package dev.ordo.broker.shard;

import dev.ordo.protocol.Message;

/** What a log's state machine tells its readers, on any thread. */
public interface LogState {
    boolean isSealed();

    /** As of the end of one entry. */
    Message.Bounds bounds();
}
