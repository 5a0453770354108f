package dev.ordo.raft;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.alipay.sofa.jraft.util.NamedThreadFactory;
import dev.ordo.storage.log.Scrub;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one slow thread that looks for damage where nobody reads, before the other copies of those records rot too. */
final class Scrubber {
    private static final Logger LOG = LoggerFactory.getLogger(Scrubber.class);
    private static final long BYTES_PER_SECOND = 4 << 20;
    /** What a read costs at least, however short. */
    private static final int SEEK_BYTES = 16 << 10;
    /** A broker that has just started has better things to do. */
    private static final long FIRST_PASS_MILLIS = 60_000;

    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, new NamedThreadFactory("ordo-scrub-", true), new ThreadPoolExecutor.DiscardPolicy());
    private final Scrub scrub = new Scrub(this::pace);
    private final OpenGroups groups;
    private final RaftHost.Events events;
    private final Consumer<Throwable> failed;
    private volatile long intervalMillis;

    Scrubber(OpenGroups groups, RaftHost.Events events, Consumer<Throwable> failed) {
        this.failed = failed;
        this.groups = groups;
        this.events = events;
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    void every(Duration interval) {
        intervalMillis = interval.toMillis();
    }

    void opened(RaftGroup<?> group) {
        if (intervalMillis > 0) {
            schedule(group.spec().self().number(), Math.min(intervalMillis, FIRST_PASS_MILLIS));
        }
    }

    /** The read that is under way may finish, but its log is about to close and will take no notice. */
    void close() {
        thread.shutdown();
    }

    /** By number, so that a removed replica is not kept in memory for days. */
    private void schedule(int replicaNumber, long delayMillis) {
        thread.schedule(
                () -> {
                    RaftGroup<?> group = groups.withNumber(replicaNumber);
                    if (group != null) {
                        check(group);
                        schedule(replicaNumber, intervalMillis);
                    }
                },
                delayMillis,
                MILLISECONDS);
    }

    private void check(RaftGroup<?> group) {
        try {
            if (!group.checkpoints().isIntact()) {
                LOG.warn(
                        "Writing the checkpoint of {} again, because its file is damaged or gone",
                        group.spec().name());
                events.damageFound(DamagedPart.CHECKPOINT);
                storeAgain(group);
            }
            scrub.check(group.log());
        } catch (RuntimeException e) {
            if (group.log().isOpen() && !thread.isShutdown()) {
                LOG.warn("Cannot check {} for damage: {}", group.spec().name(), e.getMessage());
            }
        }
    }

    /** Unlike a read that fails, a write that fails stops the broker. */
    private void storeAgain(RaftGroup<?> group) {
        try {
            group.checkpoints().storeAgain();
            events.repaired(DamagedPart.CHECKPOINT);
        } catch (RuntimeException e) {
            if (groups.withNumber(group.spec().self().number()) != null) {
                failed.accept(e);
            }
        }
    }

    private void pace(int bytes) {
        LockSupport.parkNanos(SECONDS.toNanos(Math.max(bytes, SEEK_BYTES)) / BYTES_PER_SECOND);
        if (thread.isShutdown()) {
            throw new CancellationException();
        }
    }
}
