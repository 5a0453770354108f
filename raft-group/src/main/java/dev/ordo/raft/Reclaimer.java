package dev.ordo.raft;

import com.alipay.sofa.jraft.util.NamedThreadFactory;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/**
 * The one thread that sees to it that trimmed records leave the disk, also where nothing else would cause a checkpoint:
 * on idle shards, and on followers that get no entries because their disk is full.
 */
final class Reclaimer {
    private static final long TICK_MILLIS = 250;
    /** A log that is trimmed all the time would otherwise pay for a checkpoint and a new segment all the time. */
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final long PAUSE_WHEN_FULL_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, new NamedThreadFactory("ordo-reclaim-", true), new ThreadPoolExecutor.DiscardPolicy());
    private final Map<RaftGroup<?>, Long> visitedNanos = new WeakHashMap<>();
    private final OpenGroups groups;
    private final Checkpointer checkpointer;
    private final RangeCopies copies;
    private final BooleanSupplier lowOnDisk;
    private final BiConsumer<RaftGroup<?>, Throwable> failed;

    Reclaimer(
            OpenGroups groups,
            Checkpointer checkpointer,
            RangeCopies copies,
            BooleanSupplier lowOnDisk,
            BiConsumer<RaftGroup<?>, Throwable> failed) {
        this.groups = groups;
        this.checkpointer = checkpointer;
        this.copies = copies;
        this.lowOnDisk = lowOnDisk;
        this.failed = failed;
    }

    void start() {
        thread.scheduleWithFixedDelay(this::visitAll, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Starts no further write. Closing a log waits for the one that is under way. */
    void close() {
        thread.shutdown();
    }

    private void visitAll() {
        boolean full = lowOnDisk.getAsBoolean();
        for (RaftGroup<?> group : groups.all()) {
            if ((full || group.log().awaitsReclaim()) && !thread.isShutdown() && takesTurn(group, full)) {
                if (full) {
                    followLeader(group);
                }
                reclaim(group);
            }
        }
    }

    private boolean takesTurn(RaftGroup<?> group, boolean full) {
        long now = System.nanoTime();
        Long last = visitedNanos.get(group);
        boolean due = last == null || now - last >= (full ? PAUSE_WHEN_FULL_NANOS : PAUSE_NANOS);
        if (due) {
            visitedNanos.put(group, now);
        }
        return due;
    }

    /** A full follower is sent no entries, and so would never get the very trim that makes room for them. */
    private void followLeader(RaftGroup<?> group) {
        ReplicaId leader = group.leader();
        if (leader != null && !leader.equals(group.spec().self())) {
            copies.startOffsetOf(leader).thenAccept(start -> RangeCopies.follow(group.log(), start));
        }
    }

    /** The old checkpoint is preferred: a new one frees journal entries that a follower may still be glad of. */
    private void reclaim(RaftGroup<?> group) {
        try {
            if (group.log().awaitsReclaim()) {
                // Also when it falls short, since a replica that is copying takes no new checkpoint.
                group.checkpoints().reclaim();
            }
            if (group.log().awaitsReclaim()
                    && !group.checkpoints().reaches(group.log().startOffset())) {
                checkpointer.request(group);
            }
        } catch (RuntimeException e) {
            if (group.log().isOpen()) {
                failed.accept(group, e);
            }
        }
    }
}
