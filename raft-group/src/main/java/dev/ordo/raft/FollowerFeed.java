package dev.ordo.raft;

import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What a leader has lately sent one follower, and so what JRaft should hear of a heartbeat's answer.
 *
 * <p>JRaft runs two chains for each follower, of heartbeats and of entries, in which each step starts the next. One
 * exception ends a chain until the next election. Its only way from one to the other is the probe that follows a refused
 * heartbeat, so refusals are what we steer by.
 */
final class FollowerFeed {
    /** JRaft tries again within a heartbeat, whatever went wrong, and those come every second. */
    private static final long STALLED_NANOS = TimeUnit.SECONDS.toNanos(3);

    private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final AtomicInteger checkpointsUnderWay = new AtomicInteger();
    private volatile long lastSentNanos = System.nanoTime();

    /** For anything but a heartbeat. */
    void sent() {
        lastSentNanos = System.nanoTime();
    }

    void checkpointSent() {
        checkpointsUnderWay.incrementAndGet();
    }

    void checkpointAnswered() {
        checkpointsUnderWay.decrementAndGet();
    }

    /** A probe can throw while JRaft has a checkpoint open, and would end the heartbeats. */
    boolean mayProbe() {
        return checkpointsUnderWay.get() == 0;
    }

    /** Whether the follower has everything, and nothing has been sent to it for a while. */
    boolean isIdle(AppendEntriesResponse heartbeat, long leadersLastIndex) {
        return heartbeat.getLastLogIndex() == leadersLastIndex && System.nanoTime() - lastSentNanos > IDLE_NANOS;
    }

    /** Whether the entries have stopped, as when the journal freed one just as it was being read for this follower. */
    boolean hasStalled(AppendEntriesResponse heartbeat, long leadersLastIndex) {
        return heartbeat.getLastLogIndex() < leadersLastIndex && System.nanoTime() - lastSentNanos > STALLED_NANOS;
    }
}
