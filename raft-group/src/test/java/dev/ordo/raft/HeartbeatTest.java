package dev.ordo.raft;

import com.alipay.sofa.jraft.core.Replicator;
import com.alipay.sofa.jraft.util.ThreadId;
import com.alipay.sofa.jraft.util.Utils;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class HeartbeatTest extends ThreeHosts {
    @Test
    void heartbeatsOutliveACheckpointDuringWhichOneIsLostAndTheNextRefused() {
        startWith(1);
        stop(3);
        append(5);
        freeJournal(1);
        freeJournal(2);

        RaftGroup<Long> leader = replicas.get(leader());
        startHost(3);
        CompletableFuture<RaftGroup<Long>> follower = new CompletableFuture<>();
        hosts.get(3).whileCopying = () -> hosts.get(3).whileRestoring = () -> {
            // Longer than a heartbeat may take, and then long enough for a few more.
            follower.join().inOrder().execute(() -> stall(2_500));
            stall(3_000);
        };
        replicas.put(3, hosts.get(3).open(spec(3)));
        follower.complete(replicas.get(3));
        until(() -> replicas.get(3)
                .readBarrier()
                .handle((passed, failure) -> failure == null)
                .join());
        assertAllHoldWhatWasAcknowledged();

        long caughtUp = Utils.monotonicMs();
        NodeSettings settings = (NodeSettings) leader.node().getOptions();
        ThreadId replicator = settings.replicators.getReplicator(VOTERS.get(2).peerId());
        until(() -> Replicator.getLastRpcSendTimestamp(replicator) > caughtUp + 500);
    }

    private static void stall(int millis) {
        new CompletableFuture<>()
                .completeOnTimeout(null, millis, TimeUnit.MILLISECONDS)
                .join();
    }
}
