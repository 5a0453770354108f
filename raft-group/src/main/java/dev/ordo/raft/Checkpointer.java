package dev.ordo.raft;

import com.alipay.sofa.jraft.util.NamedThreadFactory;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides when groups store checkpoints, and lets only a few do so at once.
 *
 * <p>A checkpoint frees the journal up to the group's previous one. Taking them at even steps of the journal's progress
 * therefore keeps between one and two steps of entries, which is how far a follower can fall behind without a copy.
 */
final class Checkpointer {
    private static final int AT_ONCE = 3;

    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            AT_ONCE,
            AT_ONCE,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            new NamedThreadFactory("ordo-checkpoint-", true),
            new ThreadPoolExecutor.DiscardPolicy());
    private final Set<RaftGroup<?>> queued = ConcurrentHashMap.newKeySet();
    private final AtomicLong journalBytes = new AtomicLong();
    private final OpenGroups groups;
    private final long stepBytes;

    Checkpointer(OpenGroups groups, long journalBudgetBytes) {
        this.groups = groups;
        // Two steps stay under half the budget, where the journal starts to ask for checkpoints itself.
        stepBytes = journalBudgetBytes / 5;
    }

    void journalGrew(int bytes) {
        long total = journalBytes.addAndGet(bytes);
        if (total / stepBytes != (total - bytes) / stepBytes) {
            groups.all().forEach(this::request);
        }
    }

    void request(RaftGroup<?> group) {
        if (queued.add(group)) {
            threads.execute(() -> {
                queued.remove(group);
                // JRaft drops the callback of a checkpoint that a closing node overtakes.
                group.checkpoint().completeOnTimeout(null, 1, TimeUnit.MINUTES).join();
            });
        }
    }

    /** Checkpoints every group, for a few seconds at most, so that the next start has little to replay. */
    void finish() throws InterruptedException {
        groups.all().forEach(this::request);
        threads.shutdown();
        threads.awaitTermination(5, TimeUnit.SECONDS);
        abandon();
    }

    /** Starts no further checkpoint. */
    void abandon() {
        threads.shutdown();
        threads.getQueue().clear();
    }
}
