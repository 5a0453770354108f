package dev.ordo.raft.peer;

import io.netty.buffer.ByteBuf;

/** Hears the end of a call, exactly once. */
public interface Callback {
    /** Runs on an event loop. The body is valid only until this returns. */
    void replied(ByteBuf body);

    /** Runs on any thread, the caller's included. */
    void failed(CallFailedException cause);
}
