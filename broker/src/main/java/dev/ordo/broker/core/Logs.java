package dev.ordo.broker.core;

import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Every log of the cluster, whichever broker leads it. */
public interface Logs {
    /**
     * One attempt at the log's leader, here or forwarded. Never fails the future: trouble is a {@link Message.Failed}.
     * Appends sent in order from one thread arrive in order. Validates batches itself. Cancelling a waiting {@link
     * Message.Fetch} frees it.
     */
    CompletableFuture<Message.Reply> send(Message.LogRequest request);

    /** The log's leader as far as this broker knows, if that is another broker. Cheap. */
    @Nullable
    BrokerStatus remoteLeader(LogId log);
}
