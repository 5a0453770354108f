package dev.ordo.broker.stream;

import dev.ordo.broker.budget.Budget;
import dev.ordo.protocol.Frame;
import dev.ordo.protocol.FrameSocket;
import dev.ordo.protocol.Message;

/** What a stream has sent and its client has not yet taken, charged to the broker's budget for reads. */
final class Outflow {
    /** With this much unsent, a stream fetches no more for its subscriptions. */
    static final int WINDOW_BYTES = 8 << 20;

    /** With this much unsent, a stream takes on nothing at all. */
    private static final int LIMIT_BYTES = 2 * WINDOW_BYTES;

    private final FrameSocket socket;
    private final Budget reads;
    private final Budget.Lease lease;

    // Owned by the event loop.
    private long writesAtLastBeat;
    private long lastProgressNanos = System.nanoTime();

    Outflow(FrameSocket socket, Budget reads) {
        this.socket = socket;
        this.reads = reads;
        this.lease = reads.take(0);
    }

    /** For any thread. */
    void send(int id, Message message) {
        socket.send(new Frame(id, message));
        if (message instanceof Message.Records) {
            // The write that follows corrects a figure that is stale by now, and a heartbeat always follows.
            lease.resize(socket.backlogBytes());
        }
    }

    long unsentBytes() {
        return socket.backlogBytes();
    }

    boolean isOverLimit() {
        return unsentBytes() >= LIMIT_BYTES;
    }

    /** Whether records for which no memory was set aside may be queued. For any thread. */
    boolean hasRoom() {
        return !isOverLimit() && !reads.isFull();
    }

    void onWritten() {
        lastProgressNanos = System.nanoTime();
        lease.resize(socket.backlogBytes());
    }

    /** Sends a heartbeat unless something else was sent since the last call, or is still on its way. */
    void beat() {
        boolean quiet = socket.writes() == writesAtLastBeat && unsentBytes() == 0;
        writesAtLastBeat = socket.writes() + (quiet ? 1 : 0);
        if (quiet) {
            send(0, new Message.Heartbeat());
        }
    }

    /** For how long the client has taken nothing. Heartbeats keep this short on a healthy stream. */
    long stallNanos(long nowNanos) {
        return unsentBytes() == 0 ? 0 : nowNanos - lastProgressNanos;
    }

    void close() {
        lease.close();
    }
}
