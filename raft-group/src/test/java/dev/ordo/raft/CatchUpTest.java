package dev.ordo.raft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.core.Replicator;
import com.alipay.sofa.jraft.storage.impl.LogManagerImpl;
import com.alipay.sofa.jraft.util.ThreadId;
import com.alipay.sofa.jraft.util.Utils;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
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

    @Test
    void entriesFlowAgainAfterJraftHasLostTrackOfSendingThem() throws ReflectiveOperationException {
        startWith(1);
        RaftGroup<Long> leader = replicas.get(leader());
        // An exception while it reads entries leaves a follower like this: with nothing under way, and not waiting for
        // more.
        Map<?, ?> waitingForEntries =
                (Map<?, ?>) field(field(leader.node(), NodeImpl.class, "logManager"), LogManagerImpl.class, "waitMap");
        until(() -> waitingForEntries.size() == 2);
        waitingForEntries.clear();

        CompletableFuture<Long> proposal = leader.propose(ByteBuffer.wrap("next".getBytes(UTF_8)));

        until(proposal::isDone);
        assertThat(proposal).isCompletedWithValue(2L);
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
