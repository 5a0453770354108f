package dev.ordo.raft;

import com.alipay.sofa.jraft.util.NamedThreadFactory;
import com.alipay.sofa.jraft.util.ThreadPoolsFactory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Where a group's background tasks run. JRaft keeps these per JVM, so we do too. */
final class Workers extends ThreadPoolExecutor {
    /** For work that may block. It never rejects a task: JRaft does not retry one, and replication would stop for good. */
    static final ExecutorService POOL =
            Executors.newCachedThreadPool(new NamedThreadFactory("ordo-raft-worker-", true));

    /** JRaft's name for the thread that turns a leader's proposals into log entries. */
    private static final String PROPOSAL_THREAD = "JRaft-NodeImpl-Disruptor-";

    private static final Map<String, Workers> REGISTERED = new ConcurrentHashMap<>();

    private volatile Executor eventLoop = POOL;

    private Workers() {
        super(0, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>());
    }

    static void register(String groupName, Executor eventLoop) {
        REGISTERED.computeIfAbsent(groupName, name -> {
                    Workers workers = new Workers();
                    ThreadPoolsFactory.registerThreadPool(name, workers);
                    return workers;
                })
                .eventLoop = eventLoop;
    }

    /**
     * What the proposal thread hands off is "send the new entries to a follower". That never blocks, and ends in a socket
     * write, so running it on the event loop saves waking one more thread per follower per entry.
     */
    @Override
    public void execute(Runnable task) {
        try {
            (Thread.currentThread().getName().startsWith(PROPOSAL_THREAD) ? eventLoop : POOL).execute(task);
        } catch (RejectedExecutionException eventLoopStopped) {
            POOL.execute(task);
        }
    }
}
