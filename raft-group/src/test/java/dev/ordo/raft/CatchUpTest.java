package dev.ordo.raft;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.core.Replicator;
import com.alipay.sofa.jraft.storage.impl.LogManagerImpl;
import com.alipay.sofa.jraft.util.Utils;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** What can come between a follower and the entries that it lacks. */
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
        until(() -> hasHeardFromAllSince(replicas.get(leader()), caughtUp + 500));
    }

    @Test
    void entriesFlowAgainAfterJraftHasLostTrackOfSendingThem() {
        startWith(1);
        // An exception while it reads entries leaves a follower like this: with nothing under way, and not waiting for
        // more.
        until(() -> {
            Object logManager = field(replicas.get(leader()).node(), NodeImpl.class, "logManager");
            Map<?, ?> waitingForEntries = (Map<?, ?>) field(logManager, LogManagerImpl.class, "waitMap");
            boolean bothWait = waitingForEntries.size() == 2;
            if (bothWait) {
                waitingForEntries.clear();
            }
            return bothWait;
        });

        append(1);

        assertAllHoldWhatWasAcknowledged();
    }

    private static boolean hasHeardFromAllSince(RaftGroup<Long> leader, long millis) {
        NodeSettings settings = (NodeSettings) leader.node().getOptions();
        return VOTERS.stream()
                .filter(voter -> !voter.equals(leader.spec().self()))
                .map(voter -> settings.replicators.getReplicator(voter.peerId()))
                .allMatch(replicator -> replicator != null && Replicator.getLastRpcSendTimestamp(replicator) > millis);
    }

    private static Object field(Object owner, Class<?> type, String name) throws ReflectiveOperationException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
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
