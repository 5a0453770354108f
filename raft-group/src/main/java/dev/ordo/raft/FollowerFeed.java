package dev.ordo.raft;

import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What a leader has lately sent one follower, and so what JRaft should hear of a heartbeat's answer.
 *
 * <p>JRaft runs two chains for each follower, of heartbeats and of entries, in which each step starts the next. One
 * exception ends a chain until the next election. Its only way from one to the other is the probe that follows a refused
 * heartbeat, so refusals are what we steer by. Where that does not help, the leader gives way to another.
 */
final class FollowerFeed {
    /** JRaft tries again within a heartbeat, whatever went wrong, and those come every second. */
    private static final long STALLED_NANOS = TimeUnit.SECONDS.toNanos(3);

    private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    /** Well over the time that a heartbeat can take to fail. */
    static final long BROKEN_NANOS = TimeUnit.SECONDS.toNanos(15);

    private final AtomicInteger checkpointsUnderWay = new AtomicInteger();
    private volatile long lastSentNanos = System.nanoTime();

    private volatile long heldIndex = -1;
    private volatile long workedAtNanos = System.nanoTime();

    /** A heartbeat has ended, with no answer if the follower is out of reach or not open. */
    void beat(@Nullable AppendEntriesResponse answer, long leadersLastIndex, long nowNanos) {
        long held = answer == null ? -1 : answer.getLastLogIndex();
        if (answer == null || held != heldIndex || held >= leadersLastIndex || !mayProbe()) {
            workedAtNanos = nowNanos;
        }
        heldIndex = held;
    }

    /** Whether the heartbeats have ended, or a follower that answers them has long been given nothing that it lacks. */
    boolean isBroken(long leadingSinceNanos, long nowNanos) {
        return Math.min(nowNanos - workedAtNanos, nowNanos - leadingSinceNanos) > BROKEN_NANOS;
    }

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
