package dev.ordo.raft.peer;

import io.netty.buffer.ByteBuf;

/** The body of a call or reply. It is written later, on an event loop, straight into the socket's buffer. */
@FunctionalInterface
public interface Payload {
    void writeTo(ByteBuf out);

    /** Called in place of {@link #writeTo} if the connection closes first. */
    default void dropped() {}

    static Payload of(byte[] bytes) {
        return out -> out.writeBytes(bytes);
    }
}
