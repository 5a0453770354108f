package dev.ordo.raft;

import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.closure.ReadIndexClosure;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Raft's ReadIndex, with one round under way at a time. Whoever arrives during a round shares the next one: the current
 * one may have started before a write that the newcomer must see.
 */
final class ReadBarrier {
    private static final long TIMEOUT_MILLIS = 2_000;

    private final Node node;
    private boolean underWay;
    private @Nullable CompletableFuture<Void> next;

    ReadBarrier(Node node) {
        this.node = node;
    }

    CompletableFuture<Void> pass() {
        CompletableFuture<Void> round;
        synchronized (this) {
            if (next == null) {
                next = new CompletableFuture<>();
            }
            // A copy, so that one caller's cancellation or timeout is not everyone's.
            round = next.copy();
            if (underWay) {
                return round;
            }
            underWay = true;
        }
        startNext();
        return round;
    }

    private void startNext() {
        CompletableFuture<Void> round;
        synchronized (this) {
            round = next;
            next = null;
            underWay = round != null;
        }
        if (round == null) {
            return;
        }
        try {
            node.readIndex(new byte[0], new ReadIndexClosure(TIMEOUT_MILLIS) {
                @Override
                public void run(Status status, long index, byte[] context) {
                    startNext();
                    if (status.isOk()) {
                        round.complete(null);
                    } else {
                        round.completeExceptionally(new NoLeaderException(status.getErrorMsg()));
                    }
                }
            });
        } catch (IllegalStateException shuttingDown) {
            // JRaft has run the closure with that error.
        }
    }
}
