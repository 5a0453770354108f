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

    private static final long USUAL_STEP_BYTES = 200 << 20;

    /** A checkpoint takes three fsyncs however little it covers, so many groups need longer steps. */
    private static final long STEP_BYTES_PER_GROUP = 3 << 20;

    /** Each entry in the journal takes some heap, and some time at the next start, so tiny ones count for more. */
    private static final int LEAST_BYTES_PER_ENTRY = 1 << 10;

    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            AT_ONCE,
            AT_ONCE,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            new NamedThreadFactory("ordo-checkpoint-", true),
            new ThreadPoolExecutor.DiscardPolicy());
    private final Set<RaftGroup<?>> queued = ConcurrentHashMap.newKeySet();
    private final AtomicLong bytesSinceStep = new AtomicLong();
    private final OpenGroups groups;
    private final long journalBudgetBytes;

    Checkpointer(OpenGroups groups, long journalBudgetBytes) {
        this.groups = groups;
        this.journalBudgetBytes = journalBudgetBytes;
    }

    void journalGrew(int bytes, int entries) {
        long weight = Math.max(bytes, (long) entries * LEAST_BYTES_PER_ENTRY);
        if (bytesSinceStep.addAndGet(weight) >= stepBytes(groups.all().size(), journalBudgetBytes)) {
            bytesSinceStep.set(0);
            groups.all().forEach(this::request);
        }
    }

    private static long stepBytes(int groups, long journalBudgetBytes) {
        // Two steps stay under half the budget, where the journal starts to ask for checkpoints itself.
        return Math.min(Math.max(USUAL_STEP_BYTES, STEP_BYTES_PER_GROUP * groups), journalBudgetBytes / 5);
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
