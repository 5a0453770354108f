package dev.ordo.raft.peer;

/** A call got no reply. */
public final class CallFailedException extends RuntimeException {
    private final boolean sent;

    CallFailedException(String message, boolean sent) {
        super(message, null, false, false);
        this.sent = sent;
    }

    /** Whether the other broker may have acted on the call. */
    public boolean sent() {
        return sent;
    }
}
