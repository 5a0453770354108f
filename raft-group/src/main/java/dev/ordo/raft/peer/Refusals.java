package dev.ordo.raft.peer;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Why connections were turned away. Brokers dial again and again, so each reason is logged once for as long as it lasts. */
final class Refusals {
    private static final Logger LOG = LoggerFactory.getLogger(Refusals.class);
    private static final long CURRENT_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long REMEMBERED_NANOS = TimeUnit.MINUTES.toNanos(10);
    /** Of each kind, so that strangers can neither flood the log nor crowd out what concerns a member. */
    private static final int MAX_REMEMBERED = 100;

    private record Refusal(String reason, long atNanos) {}

    private final Map<Address, Refusal> current = new HashMap<>();
    private final Map<String, Long> loggedOfDialled = new HashMap<>();
    private final Map<String, Long> loggedOfCallers = new HashMap<>();

    /** For an address that this broker dialled. */
    synchronized void at(Address address, String reason) {
        current.put(address, new Refusal(reason, System.nanoTime()));
        logOnce(loggedOfDialled, reason);
    }

    /** Only logged: whoever reaches the port must not be able to make the cluster unhealthy. */
    synchronized void ofCaller(String reason) {
        logOnce(loggedOfCallers, reason);
    }

    synchronized void over(Address address) {
        current.remove(address);
    }

    synchronized List<String> current() {
        long now = System.nanoTime();
        current.values().removeIf(refusal -> now - refusal.atNanos() > CURRENT_NANOS);
        return current.values().stream().map(Refusal::reason).sorted().toList();
    }

    private static void logOnce(Map<String, Long> lastSeenNanos, String reason) {
        long now = System.nanoTime();
        lastSeenNanos.values().removeIf(seen -> now - seen > REMEMBERED_NANOS);
        if (lastSeenNanos.replace(reason, now) == null && lastSeenNanos.size() < MAX_REMEMBERED) {
            lastSeenNanos.put(reason, now);
            LOG.warn(reason);
        }
    }
}
