package dev.ordo.broker.core;

import dev.ordo.protocol.Message;
import dev.ordo.raft.RaftGroup;
import java.util.concurrent.CompletableFuture;

/** This broker's part in one Raft group of a topic: a shard, or the coordinator of its consumer groups. */
public interface Replica {
    RaftGroup<?> group();

    /** Never blocks, and never fails the future. */
    CompletableFuture<Message.Reply> serve(Message.LogRequest request);

    /** Ends the Raft group's work for good, if this replica leads it. Safe to repeat. */
    void seal();
}
