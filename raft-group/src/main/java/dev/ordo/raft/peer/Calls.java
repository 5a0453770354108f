package dev.ordo.raft.peer;

import io.netty.buffer.ByteBuf;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The calls on one connection that wait for their replies. Whoever removes a call ends it, so it ends once. */
final class Calls {
    private record Call(Callback callback, long deadlineNanos) {}

    private final Wire wire;
    private final int brokerId;
    private final Map<Integer, Call> waiting = new ConcurrentHashMap<>();
    private final AtomicInteger ids = new AtomicInteger();
    private volatile boolean closed;

    Calls(Wire wire, int brokerId) {
        this.wire = wire;
        this.brokerId = brokerId;
    }

    void call(Payload payload, long timeoutMillis, Callback callback) {
        int id = ids.incrementAndGet();
        waiting.put(id, new Call(callback, System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis)));
        if (closed) {
            fail(id, "is not connected", false);
            return;
        }
        wire.send(id, out -> {
            // A caller may reuse the payload's bytes once the call has ended. What goes out instead is ignored.
            if (waiting.containsKey(id)) {
                payload.writeTo(out);
            }
        });
    }

    void replied(int id, ByteBuf body) {
        Call call = waiting.remove(id);
        if (call != null) {
            call.callback().replied(body);
        }
    }

    void expire() {
        long now = System.nanoTime();
        waiting.forEach((id, call) -> {
            if (now - call.deadlineNanos() > 0) {
                fail(id, "did not answer in time", true);
            }
        });
    }

    void close() {
        closed = true;
        waiting.keySet().forEach(id -> fail(id, "went away before it answered", true));
    }

    private void fail(int id, String what, boolean sent) {
        Call call = waiting.remove(id);
        if (call != null) {
            call.callback().failed(new CallFailedException("Broker " + brokerId + " " + what, sent));
        }
    }
}
