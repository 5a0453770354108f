package dev.ordo.raft;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.Iterator;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.core.StateMachineAdapter;
import com.alipay.sofa.jraft.entity.LeaderChangeContext;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.error.RaftException;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import dev.ordo.storage.log.Mark;
import dev.ordo.storage.log.ShardLog;
import java.util.concurrent.CompletableFuture;

/** Drives a {@link StateMachine} and its log from JRaft's apply thread. */
final class Applier<R> extends StateMachineAdapter {
    /** The group, as the apply thread sees it. */
    interface Owner {
        /** This replica has committed its first entry of the term. */
        void established(long term);

        void leadershipChanged(boolean leading);

        void followingChanged();

        /** An entry that was proposed here has been applied. */
        void appliedOwn(long index, int bytes);

        void failed(Throwable cause);
    }

    /** Travels with an entry on the broker that proposed it. JRaft runs it only if the entry will not be applied here. */
    static final class Proposal<R> extends CompletableFuture<R> implements Closure {
        @Override
        public void run(Status status) {
            completeExceptionally(new NoLeaderException(status.getErrorMsg()));
        }
    }

    private final StateMachine<R> machine;
    private final ShardLog log;
    private final Checkpoints checkpoints;
    private final ApplyBacklog.Share backlog;
    private final Owner owner;

    Applier(StateMachine<R> machine, ShardLog log, Checkpoints checkpoints, ApplyBacklog.Share backlog, Owner owner) {
        this.machine = machine;
        this.log = log;
        this.checkpoints = checkpoints;
        this.backlog = backlog;
        this.owner = owner;
    }

    @Override
    @SuppressWarnings("unchecked") // RaftGroup proposes with no other closure.
    public void onApply(Iterator entries) {
        backlog.applyStarted();
        try {
            for (; entries.hasNext(); entries.next()) {
                R result = machine.apply(entries.getData().slice());
                if (entries.done() != null) {
                    owner.appliedOwn(entries.getIndex(), entries.getData().remaining());
                    ((Proposal<R>) entries.done()).complete(result);
                }
            }
        } catch (RuntimeException | Error e) {
            owner.failed(e);
            throw e;
        } finally {
            backlog.applyEnded();
        }
    }

    @Override
    public void onSnapshotSave(SnapshotWriter writer, Closure done) {
        Checkpoint checkpoint = new Checkpoint(writer.getCurrentMeta(), log.nextOffset(), machine.save());
        Mark mark = log.mark();
        // Applying goes on while the disk catches up.
        Workers.POOL.execute(() -> {
            try {
                checkpoints.store(checkpoint, mark);
                done.run(Status.OK());
            } catch (RuntimeException e) {
                owner.failed(e);
                done.run(new Status(RaftError.EIO, "The checkpoint could not be stored"));
            }
        });
    }

    @Override
    public boolean onSnapshotLoad(SnapshotReader snapshot) {
        Checkpoints.Reader reader = (Checkpoints.Reader) snapshot;
        try {
            if (reader.copied) {
                log.adopt(reader.checkpoint.nextOffset());
                // Before returning: JRaft then drops the journal's entries, and tells the leader that we have it all.
                checkpoints.store(reader.checkpoint, log.mark());
            }
            machine.restore(reader.checkpoint.state());
            return true;
        } catch (RuntimeException e) {
            owner.failed(e);
            return false;
        }
    }

    @Override
    public void onLeaderStart(long term) {
        owner.established(term);
        owner.leadershipChanged(true);
    }

    @Override
    public void onLeaderStop(Status status) {
        owner.leadershipChanged(false);
    }

    @Override
    public void onStartFollowing(LeaderChangeContext context) {
        owner.followingChanged();
    }

    @Override
    public void onStopFollowing(LeaderChangeContext context) {
        owner.followingChanged();
    }

    @Override
    public void onError(RaftException e) {
        owner.failed(new IllegalStateException(e.getStatus().getErrorMsg(), e));
    }
}
