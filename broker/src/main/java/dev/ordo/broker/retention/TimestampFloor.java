package dev.ordo.broker.retention;

import java.util.List;

/** Keeps a broker whose clock is behind from stamping records as old, which would have them expire early. */
final class TimestampFloor {
    /** How far the time that most brokers have reached is ahead of the monotonic clock. */
    private volatile long lead = Long.MIN_VALUE / 2;

    void heard(long monotonicMillis, long ownMillis, List<Long> others) {
        // Of two clocks that differ, either may be the wrong one.
        if (others.size() >= 2) {
            lead = ClusterClock.reachedByMost(ownMillis, others) - monotonicMillis;
        }
    }

    long raise(long monotonicMillis, long systemMillis) {
        return Math.max(systemMillis, monotonicMillis + lead);
    }
}
