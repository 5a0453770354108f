package dev.ordo.broker.order;

import dev.ordo.broker.retention.Contents;
import dev.ordo.broker.retention.Expiry;
import dev.ordo.broker.shard.Length;
import dev.ordo.storage.log.DamagedRangeException;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.TrimmedException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Searches a sequencer's cuts, by halving. Its methods read from disk, and throw what {@link ShardLog#read} does. */
final class CutHistory implements Contents {
    /** Beyond the idempotency window, for the retries of producers. */
    private static final Duration RETRY_TIME = Duration.ofMinutes(2);

    private final ShardLog log;
    private final Expiry expiry;
    private final SequencerState state;

    CutHistory(ShardLog log, SequencerState state) {
        this.log = log;
        this.state = state;
        expiry = new Expiry(log, Contents.of(log));
    }

    /** The run of a record that has been ordered. Empty if its cut is no longer kept. */
    Optional<Run> runOf(int shard, long shardOffset) {
        return find(lengths -> lengths.get(shard).records(), shardOffset)
                .map(cut -> cut.runs().get(shard));
    }

    /**
     * Where the cuts must start. A repeated append gets its first offsets even if its records have been trimmed, and only
     * their cut has those. So that stays as long as a shard remembers a key, which is up to an eighth over the window. One
     * thread calls this.
     */
    long neededFrom(Duration idempotencyWindow, long nowMillis) {
        Goal reached = state.reached();
        Duration remembered =
                idempotencyWindow.plus(idempotencyWindow.dividedBy(8)).plus(RETRY_TIME);
        return reached.keptOffset() == reached.startOffset()
                ? reached.keptOffset()
                : Math.min(reached.startOffset(), expiry.byAge(remembered, nowMillis));
    }

    /** For each shard, the shard offset before which the topic needs none of its records. */
    List<Long> shardStarts() {
        Goal reached = state.reached();
        return cutFrom(reached.startOffset(), reached).runs().stream()
                .map(run -> run.toShard(reached.startOffset()))
                .toList();
    }

    @Override
    public long startOffset() {
        return state.reached().startOffset();
    }

    /** Without those of damaged cuts at the start, which must not keep retention from going on. */
    @Override
    public long bytes() {
        Goal reached = state.reached();
        for (long offset = reached.startOffset(); ; ) {
            try {
                return Cut.bytes(reached.lengths())
                        - Cut.bytes(cutFrom(offset, reached).before());
            } catch (DamagedRangeException e) {
                offset = e.range().end();
            }
        }
    }

    @Override
    public long offsetKeeping(long bytes) {
        try {
            return find(Cut::bytes, Cut.bytes(state.reached().lengths()) - bytes)
                    .map(Cut::firstOffset)
                    .orElse(0L);
        } catch (DamagedRangeException e) {
            return e.range().start();
        }
    }

    /** An empty one at the tail. */
    private Cut cutFrom(long offset, Goal reached) {
        List<Length> lengths = reached.lengths();
        return offset < Cut.records(lengths) ? at(offset) : new Cut(reached.timestamp(), lengths, lengths);
    }

    /** The cut in which a sum that never falls passes a value. Damage stops the search only if it may hide that cut. */
    private Optional<Cut> find(ToLongFunction<List<Length>> sum, long value) {
        long low = log.startOffset();
        long high = log.nextOffset();
        while (low < high) {
            try {
                Cut cut = anyWithin(low, high);
                if (sum.applyAsLong(cut.before()) > value) {
                    high = cut.firstOffset();
                } else if (sum.applyAsLong(cut.after()) <= value) {
                    low = cut.nextOffset();
                } else {
                    return Optional.of(cut);
                }
            } catch (TrimmedException overtaken) {
                low = overtaken.startOffset();
            }
        }
        return Optional.empty();
    }

    /** The middle one, or else the nearest after or before it that can be read. */
    private Cut anyWithin(long low, long high) {
        long middle = low + (high - low) / 2;
        for (long offset = middle; ; ) {
            try {
                return at(offset);
            } catch (DamagedRangeException e) {
                boolean forward = offset >= middle && e.range().end() < high;
                offset = forward ? e.range().end() : Math.min(middle, e.range().start()) - 1;
                if (offset < low) {
                    throw e;
                }
            }
        }
    }

    private Cut at(long offset) {
        List<Excerpt> recent = log.readRecent(offset, 0);
        Excerpt excerpt = (recent == null ? log.read(offset, 0) : recent).get(0);
        return Cut.decode(excerpt.timestamp(), excerpt.payload());
    }
}
