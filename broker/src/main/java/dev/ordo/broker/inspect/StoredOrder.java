package dev.ordo.broker.inspect;

import dev.ordo.broker.order.Cut;
import dev.ordo.broker.order.Run;
import dev.ordo.protocol.Span;
import dev.ordo.storage.log.OffsetRange;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** A global topic of several shards, in the order of its stored cuts. It is read once, from its start. */
final class StoredOrder implements StoredLog {
    private final StoredShard sequencer;
    private final Map<Integer, StoredShard> shards = new HashMap<>();

    // What has been read ahead.
    private final Deque<Run> runs = new ArrayDeque<>();
    private final Map<Integer, Deque<Span>> spans = new HashMap<>();

    StoredOrder(StoredShard sequencer, List<StoredShard> shards) {
        this.sequencer = sequencer;
        shards.forEach(shard -> this.shards.put(shard.id().shard(), shard));
    }

    @Override
    public String title() {
        return "topic '%s'".formatted(sequencer.topicName());
    }

    @Override
    public OptionalInt label() {
        return OptionalInt.empty();
    }

    @Override
    public long startOffset() {
        return sequencer.startOffset();
    }

    @Override
    public long nextOffset() {
        return sequencer.nextOffset();
    }

    @Override
    public boolean hasLostCheckpoint() {
        return sequencer.hasLostCheckpoint();
    }

    @Override
    public OptionalLong entriesBeyondCheckpoint() {
        return sequencer.entriesBeyondCheckpoint();
    }

    @Override
    public Stretch read(long offset) {
        while (runs.isEmpty() || runs.getFirst().nextOffset() <= offset) {
            if (runs.pollFirst() == null) {
                Stretch cuts = sequencer.read(offset);
                if (cuts.damage() != null) {
                    return cuts;
                }
                cuts.spans()
                        .forEach(cut -> runs.addAll(
                                Cut.decode(cut.timestamp(), cut.batches()).runs()));
            }
        }
        return read(runs.getFirst(), offset);
    }

    private Stretch read(Run run, long offset) {
        StoredShard shard = shards.get(run.shard());
        long inShard = run.toShard(offset);
        if (shard == null || inShard >= shard.nextOffset()) {
            return lacking(run, offset, run.nextShardOffset());
        }
        if (inShard < shard.startOffset()) {
            return lacking(run, offset, shard.startOffset());
        }
        Deque<Span> ahead = spans.computeIfAbsent(run.shard(), number -> new ArrayDeque<>());
        while (ahead.isEmpty() || ahead.getFirst().nextOffset() <= inShard) {
            if (ahead.pollFirst() == null) {
                Stretch stored = shard.read(inShard);
                if (stored.damage() != null) {
                    return lacking(run, offset, stored.nextOffset());
                }
                ahead.addAll(stored.spans());
            }
        }
        Span span = run.toTopic(ahead.getFirst());
        return new Stretch(List.of(span), null, span.nextOffset());
    }

    private static Stretch lacking(Run run, long offset, long nextShardOffset) {
        long next = Math.min(run.nextOffset(), offset + nextShardOffset - run.toShard(offset));
        return new Stretch(
                List.of(), "%s, which shard %d lacks here".formatted(new OffsetRange(offset, next), run.shard()), next);
    }
}
