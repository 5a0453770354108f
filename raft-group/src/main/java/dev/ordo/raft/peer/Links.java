package dev.ordo.raft.peer;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The open connections to and from other brokers, and what they say about who is up.
 *
 * <p>A broker is up only while every connection is open, in both directions. A follower that could call its leader but not
 * be called by it would otherwise wait out its long election timeout.
 */
final class Links {
    private static final Logger LOG = LoggerFactory.getLogger(Links.class);

    /** The place for one connection. */
    record Slot(int brokerId, Service service, boolean dialled) {}

    /** A connection that was let in. Only one that we dialled carries our calls. */
    record Link(Wire wire, Greeting peer, @Nullable Calls calls) {}

    private final Map<Slot, Link> open = new ConcurrentHashMap<>();
    private final Map<Integer, Integer> incarnationsUp = new ConcurrentHashMap<>();
    private final List<IntConsumer> watchers = new CopyOnWriteArrayList<>();
    private volatile boolean quiet;

    void watch(IntConsumer watcher) {
        watchers.add(watcher);
    }

    /** 0 if the broker is down. */
    int incarnationUp(int brokerId) {
        return incarnationsUp.getOrDefault(brokerId, 0);
    }

    @Nullable
    Calls calls(int brokerId, Service service) {
        Link link = open.get(new Slot(brokerId, service, true));
        return link == null ? null : link.calls();
    }

    synchronized void opened(Slot slot, Link link) {
        Link replaced = open.put(slot, link);
        if (replaced != null) {
            replaced.wire().abort();
        }
        review(slot.brokerId());
    }

    synchronized void closed(Slot slot, Link link) {
        open.remove(slot, link);
        review(slot.brokerId());
    }

    /** From now on connections close because we do, which says nothing about the others. */
    void stopWatching() {
        quiet = true;
    }

    private void review(int brokerId) {
        List<Integer> incarnations = open.entrySet().stream()
                .filter(entry -> entry.getKey().brokerId() == brokerId)
                .map(entry -> entry.getValue().peer().life().incarnation())
                .toList();
        boolean whole = incarnations.size() == 2 * Service.values().length
                && incarnations.stream().distinct().count() == 1;
        int now = whole ? incarnations.get(0) : 0;
        if (now != incarnationUp(brokerId) && !quiet) {
            boolean wasUp = incarnationsUp.put(brokerId, now) != null;
            if (!whole || wasUp) {
                LOG.info("Broker {} is {}", brokerId, whole ? "back" : "down");
            }
            watchers.forEach(watcher -> watcher.accept(brokerId));
        }
    }
}
