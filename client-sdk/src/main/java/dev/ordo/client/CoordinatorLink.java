package dev.ordo.client;

import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Message;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Calls to the coordinator of one topic's groups. Each is retried until the deadline, and completes on the event loop. */
record CoordinatorLink(Streams streams, UUID topicId) {
    <R extends Message.Reply> CompletableFuture<R> ask(GroupCall call, Class<R> replyType) {
        return streams.ask(new Message.Coordinate(topicId, call), replyType);
    }

    <R extends Message.Reply> CompletableFuture<R> change(GroupCall call, Class<R> replyType) {
        return streams.change(new Message.Coordinate(topicId, call), replyType);
    }
}
