package dev.ordo.raft;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The bytes of entries that this broker has sent and had no answer to. JRaft keeps a copy of each until then, and limits
 * only their number per group, so one slow broker and a few hundred groups would fill the heap.
 */
final class EntriesInFlight {
    private static final long CONGESTED_BYTES = 32 << 20;
    private static final long MAX_BYTES_PER_BROKER = 40 << 20;

    private final AtomicLong total = new AtomicLong();
    private final Map<Integer, AtomicLong> byBroker = new ConcurrentHashMap<>();

    /** While this holds, groups send little at a time. That nearly always keeps {@link #tryAdd} from refusing. */
    boolean isCongested() {
        return total.get() > CONGESTED_BYTES;
    }

    boolean tryAdd(int broker, int bytes) {
        if (bytes > 0 && to(broker).get() > MAX_BYTES_PER_BROKER) {
            return false;
        }
        add(broker, bytes);
        return true;
    }

    void remove(int broker, int bytes) {
        add(broker, -bytes);
    }

    private void add(int broker, int bytes) {
        to(broker).addAndGet(bytes);
        total.addAndGet(bytes);
    }

    private AtomicLong to(int broker) {
        return byBroker.computeIfAbsent(broker, unused -> new AtomicLong());
    }
}
