package dev.ordo.raft.peer;

import io.netty.buffer.ByteBuf;
import java.util.function.Consumer;

/** Answers the calls of one {@link Service}. */
@FunctionalInterface
public interface Handler {
    /**
     * Runs on an event loop, in the order that the calls were made. The body is valid only until this returns, unless it
     * is retained. The reply may be given later, on any thread.
     */
    void handle(ByteBuf body, Consumer<Payload> reply);
}
