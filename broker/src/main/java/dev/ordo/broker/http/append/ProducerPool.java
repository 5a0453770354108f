package dev.ordo.broker.http.append;

import dev.ordo.protocol.LogId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Producer ids that no request is using. Each is lent to one request at a time, so requests never wait for each other,
 * and one that fails cannot leave a gap in another's sequence.
 */
final class ProducerPool {
    /** The log has settled every batch of this producer before {@code sequence}, and has been offered none after. */
    record Producer(LogId log, long id, int sequence) {}

    private static final long IDLE_NANOS = TimeUnit.MINUTES.toNanos(2);

    private final int capacity;

    /** Oldest first, like each log's queue; the value is when it came back. */
    private final Map<Producer, Long> idleSince = new LinkedHashMap<>();

    private final Map<LogId, Deque<Producer>> byLog = new HashMap<>();

    ProducerPool(int capacity) {
        this.capacity = capacity;
    }

    /** Lends the one that was used last, so that those left over from a burst grow old and go. */
    @Nullable
    Producer borrow(LogId log, long nowNanos) {
        evict(nowNanos);
        Deque<Producer> free = byLog.get(log);
        return free == null ? null : remove(free.getLast());
    }

    void giveBack(Producer producer, long nowNanos) {
        byLog.computeIfAbsent(producer.log(), log -> new ArrayDeque<>()).addLast(producer);
        idleSince.put(producer, nowNanos);
        evict(nowNanos);
    }

    void forget(UUID topicId) {
        idleSince.keySet().removeIf(producer -> producer.log().topicId().equals(topicId));
        byLog.keySet().removeIf(log -> log.topicId().equals(topicId));
    }

    private void evict(long nowNanos) {
        while (!idleSince.isEmpty()) {
            Map.Entry<Producer, Long> oldest = idleSince.entrySet().iterator().next();
            if (idleSince.size() <= capacity && nowNanos - oldest.getValue() < IDLE_NANOS) {
                return;
            }
            remove(oldest.getKey());
        }
    }

    private Producer remove(Producer producer) {
        idleSince.remove(producer);
        byLog.computeIfPresent(producer.log(), (log, free) -> {
            if (producer.equals(free.peekFirst())) {
                free.removeFirst();
            } else {
                free.removeLastOccurrence(producer);
            }
            return free.isEmpty() ? null : free;
        });
        return producer;
    }
}
