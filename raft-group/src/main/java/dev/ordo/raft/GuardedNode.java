package dev.ordo.raft;

import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.rpc.RpcRequests.ReadIndexRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.ReadIndexResponse;
import com.alipay.sofa.jraft.rpc.RpcResponseClosure;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A JRaft node whose reads stay linearizable while its voters change.
 *
 * <p>JRaft confirms a ReadIndex with the new voters alone, from the moment that the joint entry is appended. Until that is
 * committed, the old voters can have elected another leader. And a lone voter confirms at once, even before it knows what
 * earlier terms committed. This node refuses in both cases, which last for a round trip or two.
 */
final class GuardedNode extends CheckpointedNode {
    private final LongSupplier term;
    private volatile long establishedTerm = -1;
    /** Set from before JRaft hears of a change of voters until that has ended. */
    private volatile @Nullable Lineup proposed;

    GuardedNode(GroupSpec spec, Checkpoints checkpoints, LongSupplier term) {
        super(spec, checkpoints);
        this.term = term;
    }

    /** This replica has committed an entry as the leader of that term, and is a voter of the lineup in that entry. */
    void establishedIn(long ledTerm) {
        establishedTerm = ledTerm;
    }

    /**
     * Completes once the lineup is committed. Fails, with the group in either lineup, unless this replica leads throughout
     * in that term. One call at a time.
     */
    CompletableFuture<Void> changeTo(Lineup lineup, long ledTerm) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        writeLock.lock();
        try {
            if (ledTerm != term.getAsLong()) {
                return CompletableFuture.failedFuture(new NoLeaderException("The term has ended"));
            }
            proposed = isAppended(lineup) ? null : lineup;
            changePeers(lineup.configuration(), status -> {
                proposed = null;
                if (status.isOk()) {
                    done.complete(null);
                } else {
                    done.completeExceptionally(new NoLeaderException(status.getErrorMsg()));
                }
            });
        } finally {
            writeLock.unlock();
        }
        return done;
    }

    boolean isChangingVoters() {
        return proposed != null;
    }

    @Override
    public void handleReadIndexRequest(ReadIndexRequest request, RpcResponseClosure<ReadIndexResponse> done) {
        readLock.lock();
        try {
            Lineup next = proposed;
            if (isLeader(false) && (establishedTerm != term.getAsLong() || (next != null && isAppended(next)))) {
                done.run(new Status(RaftError.EAGAIN, "The leader is not yet sure of its voters"));
            } else {
                super.handleReadIndexRequest(request, done);
            }
        } finally {
            readLock.unlock();
        }
    }

    private boolean isAppended(Lineup lineup) {
        return Lineup.of(getCurrentConf()).hasVotersOf(lineup);
    }
}
