package dev.ordo.broker.order;

import dev.ordo.broker.retention.Contents;
import dev.ordo.broker.shard.Length;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.ShardLog;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Searches a sequencer's cuts, by halving. Its methods read from disk, and throw what {@link ShardLog#read} does. */
final class CutHistory implements Contents {
    private final ShardLog log;
    private final SequencerState state;

    CutHistory(ShardLog log, SequencerState state) {
        this.log = log;
        this.state = state;
    }

    /** The run of a record that has been ordered. Empty if its cut is no longer kept. */
    Optional<Run> runOf(int shard, long shardOffset) {
        return first(cut -> cut.after().get(shard).records() > shardOffset)
                .map(cut -> cut.runs().get(shard))
                .filter(run -> run.holds(shardOffset));
    }

    /** For each shard, the shard offset before which the topic needs none of its records. */
    List<Long> shardStarts() {
        Goal reached = state.reached();
        return startCut(reached).runs().stream()
                .map(run -> run.toShard(reached.startOffset()))
                .toList();
    }

    @Override
    public long startOffset() {
        return state.reached().startOffset();
    }

    @Override
    public long bytes() {
        Goal reached = state.reached();
        return Cut.bytes(reached.lengths()) - Cut.bytes(startCut(reached).before());
    }

    @Override
    public long offsetKeeping(long bytes) {
        long droppable = Cut.bytes(state.reached().lengths()) - bytes;
        return first(cut -> Cut.bytes(cut.after()) > droppable)
                .map(Cut::firstOffset)
                .orElse(0L);
    }

    /** An empty one, if the topic is. */
    private Cut startCut(Goal reached) {
        List<Length> lengths = reached.lengths();
        return reached.startOffset() < Cut.records(lengths)
                ? at(reached.startOffset())
                : new Cut(reached.timestamp(), lengths, lengths);
    }

    /** The test must hold for every cut after the first that it holds for. */
    private Optional<Cut> first(Predicate<Cut> test) {
        Cut found = null;
        long low = log.startOffset();
        long high = log.nextOffset();
        while (low < high) {
            Cut cut = at(low + (high - low) / 2);
            if (test.test(cut)) {
                found = cut;
                high = cut.firstOffset();
            } else {
                low = cut.nextOffset();
            }
        }
        return Optional.ofNullable(found);
    }

    private Cut at(long offset) {
        List<Excerpt> recent = log.readRecent(offset, 0);
        Excerpt excerpt = (recent == null ? log.read(offset, 0) : recent).get(0);
        return Cut.decode(excerpt.timestamp(), excerpt.payload());
    }
}
