package dev.ordo.broker.order;

import dev.ordo.broker.shard.Length;
import dev.ordo.broker.shard.LogState;
import dev.ordo.protocol.Message;
import dev.ordo.raft.StateMachine;
import dev.ordo.storage.log.ShardLog;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A sequencer's state machine. Each cut is an excerpt of its log that takes as many offsets as it orders records. So that
 * log has the topic's offsets and times, and its index finds the cut for either.
 */
final class SequencerState implements StateMachine<Goal>, LogState {
    private final ShardLog log;
    private final Runnable changed;

    /** Only a short cut to what the log holds, and no part of the state. */
    private final Map<Integer, Run> latestRuns = new ConcurrentHashMap<>();

    private volatile Goal reached;

    /** Runs {@code changed} after each entry. */
    SequencerState(int shards, ShardLog log, Runnable changed) {
        this.log = log;
        this.changed = changed;
        reached = Goal.none(shards);
    }

    Goal reached() {
        return reached;
    }

    @Nullable
    Run latestRun(int shard) {
        return latestRuns.get(shard);
    }

    @Override
    public boolean isSealed() {
        return reached.sealed();
    }

    @Override
    public Message.Bounds bounds() {
        return boundsOf(reached);
    }

    static Message.Bounds boundsOf(Goal goal) {
        return new Message.Bounds(goal.startOffset(), Cut.records(goal.lengths()), 0);
    }

    @Override
    public Goal apply(ByteBuffer entry) {
        if (isSealed()) {
            return reached;
        }
        Goal goal = Goal.decode(entry);
        Cut cut = new Cut(Math.max(reached.timestamp(), goal.timestamp()), reached.lengths(), toward(goal.lengths()));
        int count = Math.toIntExact(cut.nextOffset() - cut.firstOffset());
        if (count > 0) {
            log.append(cut.timestamp(), count, cut.encode());
            cut.runs().stream().filter(run -> run.count() > 0).forEach(run -> latestRuns.put(run.shard(), run));
        }
        long start = Math.max(reached.startOffset(), Math.min(goal.startOffset(), cut.nextOffset()));
        long kept = Math.max(reached.keptOffset(), Math.min(goal.keptOffset(), start));
        reached = new Goal(cut.timestamp(), cut.after(), start, kept, goal.sealed());
        log.trim(kept);
        changed.run();
        return reached;
    }

    /** An excerpt counts its offsets in an int. A shard that does not fit any more asks again, and gets the next cut. */
    private List<Length> toward(List<Length> wanted) {
        List<Length> lengths = new ArrayList<>(reached.lengths());
        long room = Integer.MAX_VALUE;
        for (int shard = 0; shard < lengths.size(); shard++) {
            long added = wanted.get(shard).records() - lengths.get(shard).records();
            if (added > 0 && added <= room) {
                lengths.set(shard, wanted.get(shard));
                room -= added;
            }
        }
        return lengths;
    }

    @Override
    public byte[] save() {
        return ByteBufUtil.getBytes(Unpooled.wrappedBuffer(reached.encode()));
    }

    @Override
    public void restore(byte[] state) {
        reached = Goal.decode(ByteBuffer.wrap(state));
    }
}
