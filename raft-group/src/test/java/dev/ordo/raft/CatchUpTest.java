package dev.ordo.raft;

import com.alipay.sofa.jraft.core.Replicator;
import com.alipay.sofa.jraft.util.ThreadId;
import com.alipay.sofa.jraft.util.Utils;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** What else can happen while a follower takes its leader's checkpoint. */
class CatchUpTest extends ThreeHosts {
    @Test
    void aSecondOfferOfTheCheckpointThatIsBeingCopiedStopsNothing() {
        leaveThirdBehindTheJournal();
        int first = leader();
        int second = 3 - first;
        CompletableFuture<Void> copying = new CompletableFuture<>();
        CompletableFuture<Void> offeredAgain = new CompletableFuture<>();
        startHost(3);
        hosts.get(3).whileCopying = () -> {
            copying.complete(null);
            offeredAgain.join();
        };
        replicas.put(3, hosts.get(3).open(spec(3)));
        copying.join();

        until(() -> {
            replicas.get(first).handOverTo(VOTERS.get(second - 1));
            return leads(replicas.get(second));
        });
        stall(1_000);
        offeredAgain.complete(null);

        append(1);
        assertAllHoldWhatWasAcknowledged();
    }

    @Test
    void heartbeatsOutliveACheckpointDuringWhichOneIsLostAndTheNextRefused() {
        leaveThirdBehindTheJournal();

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

    private void leaveThirdBehindTheJournal() {
        startWith(1);
        stop(3);
        append(5);
        assertAllHoldWhatWasAcknowledged();
        freeJournal(1);
        freeJournal(2);
    }

    private static void stall(int millis) {
        new CompletableFuture<>()
                .completeOnTimeout(null, millis, TimeUnit.MILLISECONDS)
                .join();
    }
}
