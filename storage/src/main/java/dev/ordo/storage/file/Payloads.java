package dev.ordo.storage.file;

import java.nio.ByteBuffer;

/** What storage asks of the bytes that it is given. */
public final class Payloads {
    public static final int MAX_BYTES = 32 << 20;

    private Payloads() {}

    /** Checks the size and returns the buffer itself, or a copy if its array is out of reach. */
    public static ByteBuffer checked(ByteBuffer payload) {
        if (payload.remaining() > MAX_BYTES) {
            throw new IllegalArgumentException(
                    "a payload of %d bytes exceeds the limit of %d".formatted(payload.remaining(), MAX_BYTES));
        }
        return payload.hasArray()
                ? payload
                : ByteBuffer.allocate(payload.remaining())
                        .put(payload.duplicate())
                        .flip();
    }
}
