package dev.ordo.broker.order;

import dev.ordo.broker.shard.Length;
import dev.ordo.broker.shard.ShardReplay;
import dev.ordo.storage.log.DamagedRangeException;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.ShardLog;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes a recovered sequencer fit its recovered shards, each of which may be behind it or ahead of it.
 *
 * <p>Every cut is made again, with no more of each shard than is left. So records keep their order and their times, and
 * their offsets up to the first that is lost. Further cuts take in the records that no cut was left for.
 */
public final class Recut {
    private static final int READ_BYTES = 256 << 10;

    private final List<ShardReplay> shards;
    private final long oldStart;
    private final ShardLog log;
    private final SequencerState state;
    private long startOffset;
    private long keptBefore = Long.MAX_VALUE;

    private Recut(List<ShardReplay> shards, List<Length> beginning, long oldStart, LongFunction<ShardLog> newLog) {
        this.shards = shards;
        this.oldStart = oldStart;
        List<Length> lengths = whatIsLeft(beginning);
        startOffset = Cut.records(lengths);
        if (startOffset < Cut.records(beginning)) {
            keptBefore = 0;
        }
        log = newLog.apply(startOffset);
        state = new SequencerState(shards.size(), log, () -> {});
        state.restore(ByteBufUtil.getBytes(
                Unpooled.wrappedBuffer(new Goal(0, lengths, startOffset, startOffset, false).encode())));
    }

    /**
     * Writes the new cuts. The caller closes their log.
     *
     * @param newLog makes an empty log that starts at an offset
     */
    public static Recut of(ShardLog oldCuts, byte[] oldState, List<ShardReplay> shards, LongFunction<ShardLog> newLog) {
        Goal old = Goal.decode(ByteBuffer.wrap(oldState));
        Iterator<Cut> cuts = intactCuts(oldCuts);
        Cut last = cuts.hasNext() ? cuts.next() : new Cut(old.timestamp(), old.lengths(), old.lengths());
        // Records whose cuts are damaged still lie in the shards, and come first, unless a trim has dropped them.
        List<Length> beginning = last.firstOffset() > Math.max(oldCuts.startOffset(), old.startOffset())
                ? Goal.none(shards.size()).lengths()
                : last.before();
        Recut recut = new Recut(shards, beginning, old.startOffset(), newLog);
        recut.repeat(last);
        while (cuts.hasNext()) {
            last = cuts.next();
            recut.repeat(last);
        }
        recut.keptBefore = Math.min(recut.keptBefore, last.nextOffset());
        recut.finish(old.timestamp());
        return recut;
    }

    public ShardLog log() {
        return log;
    }

    public byte[] state() {
        return state.save();
    }

    public long startOffset() {
        return startOffset;
    }

    /** Each record before this has the offset that it had. */
    public long keptBefore() {
        return keptBefore;
    }

    /** Of the last cut, or 0 if there is none. */
    public long lastTimestamp() {
        return log.nextOffset() > startOffset
                ? log.read(log.nextOffset() - 1, 0).get(0).timestamp()
                : 0;
    }

    private void repeat(Cut old) {
        List<Length> before = whatIsLeft(old.before());
        if (Cut.records(before) > log.nextOffset()) {
            keptBefore = Math.min(keptBefore, log.nextOffset());
            bridge(old.timestamp(), before);
        }
        List<Run> runs = cutAt(old.timestamp(), whatIsLeft(old.after())).runs();
        for (Run was : old.runs()) {
            Run run = runs.get(was.shard());
            if (run.count() < was.count()) {
                keptBefore = Math.min(keptBefore, was.offset() + run.count());
            }
            if (was.offset() < oldStart) {
                hide(run, was.toShard(oldStart));
            }
        }
    }

    private void finish(long timestamp) {
        long latest = shards.stream().mapToLong(ShardReplay::lastTimestamp).reduce(timestamp, Math::max);
        bridge(latest, shards.stream().map(ShardReplay::length).toList());
        state.apply(state.reached().startingAt(startOffset).encode());
    }

    /** Orders records whose cuts are lost. The trimmed ones go first, or the topic's start would hide others with them. */
    private void bridge(long timestamp, List<Length> lengths) {
        for (int edge = 0; edge < 2; edge++) {
            List<Length> trimmed = new ArrayList<>();
            for (int shard = 0; shard < shards.size(); shard++) {
                long records = shards.get(shard).trimEdges().get(edge);
                long bytesSoFar = state.reached().lengths().get(shard).bytes();
                trimmed.add(
                        records < lengths.get(shard).records() ? new Length(records, bytesSoFar) : lengths.get(shard));
            }
            cutAt(timestamp, trimmed);
        }
        cutAt(timestamp, lengths);
    }

    private Cut cutAt(long timestamp, List<Length> lengths) {
        List<Length> before = state.reached().lengths();
        Goal reached = state.apply(new Goal(timestamp, lengths, 0, 0, false).encode());
        Cut cut = new Cut(reached.timestamp(), before, reached.lengths());
        // A shard may know of a trim that this sequencer never heard of.
        cut.runs().forEach(run -> hide(run, shards.get(run.shard()).startOffset()));
        return cut;
    }

    /** Starts the topic after whatever a run has of its shard's records before a shard offset. */
    private void hide(Run run, long shardOffset) {
        if (run.count() > 0 && shardOffset > run.shardOffset()) {
            startOffset = Math.max(startOffset, Math.min(run.toTopic(shardOffset), run.nextOffset()));
        }
    }

    private List<Length> whatIsLeft(List<Length> lengths) {
        return IntStream.range(0, lengths.size())
                .mapToObj(shard -> shards.get(shard).atMost(lengths.get(shard)))
                .toList();
    }

    private static Iterator<Cut> intactCuts(ShardLog log) {
        return Stream.iterate(
                        readFrom(log, log.startOffset()),
                        page -> !page.isEmpty(),
                        page -> readFrom(log, page.get(page.size() - 1).nextOffset()))
                .flatMap(List::stream)
                .map(excerpt -> Cut.decode(excerpt.timestamp(), excerpt.payload()))
                .iterator();
    }

    private static List<Excerpt> readFrom(ShardLog log, long offset) {
        for (long next = offset; ; ) {
            try {
                return log.read(next, READ_BYTES);
            } catch (DamagedRangeException e) {
                next = e.range().end();
            }
        }
    }
}
