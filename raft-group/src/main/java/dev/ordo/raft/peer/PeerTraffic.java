package dev.ordo.raft.peer;

import java.util.concurrent.atomic.LongAdder;

/** What this broker has exchanged with all others since it started, before encryption and without signs of life. */
public final class PeerTraffic {
    private final LongAdder messagesSent = new LongAdder();
    private final LongAdder messagesReceived = new LongAdder();
    private final LongAdder bytesSent = new LongAdder();
    private final LongAdder bytesReceived = new LongAdder();

    PeerTraffic() {}

    public long messagesSent() {
        return messagesSent.sum();
    }

    public long messagesReceived() {
        return messagesReceived.sum();
    }

    public long bytesSent() {
        return bytesSent.sum();
    }

    public long bytesReceived() {
        return bytesReceived.sum();
    }

    void sent(int messages, int bytes) {
        messagesSent.add(messages);
        bytesSent.add(bytes);
    }

    void received(int bytes) {
        messagesReceived.increment();
        bytesReceived.add(bytes);
    }
}
