package dev.ordo.broker.inspect;

import dev.ordo.broker.metadata.Topic;
import dev.ordo.broker.order.StoredCuts;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.Span;
import dev.ordo.raft.ReplicaInspection;
import dev.ordo.storage.log.DamagedRangeException;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A shard's replica, or a sequencer's, whose records are cuts: those up to its checkpoint, or all that are left if that is
 * lost.
 */
public final class StoredShard implements StoredLog {
    private static final int READ_BYTES = 256 << 10;

    private final LogId id;
    private final ReplicaInspection replica;

    /** Null if the directory's metadata is damaged, or older than the topic. */
    private final @Nullable Topic topic;

    StoredShard(LogId id, @Nullable Topic topic, ReplicaInspection replica) {
        this.id = id;
        this.topic = topic;
        this.replica = replica;
    }

    public LogId id() {
        return id;
    }

    /** The topic's id stands in for a name that is unknown. */
    public String topicName() {
        return topic == null ? id.topicId().toString() : topic.name();
    }

    public boolean isSequencer() {
        return id.shard() == LogId.SEQUENCER;
    }

    @Override
    public String title() {
        return "%s of topic '%s'".formatted(isSequencer() ? "the sequencer" : "shard " + id.shard(), topicName());
    }

    @Override
    public OptionalInt label() {
        return topic != null && topic.ordering() == Ordering.GLOBAL && topic.sequencer() == null
                ? OptionalInt.empty()
                : OptionalInt.of(id.shard());
    }

    @Override
    public long startOffset() {
        long kept = replica.log().startOffset();
        return isSequencer()
                ? Math.max(kept, replica.state().map(StoredCuts::startOffset).orElse(kept))
                : kept;
    }

    @Override
    public long nextOffset() {
        return replica.log().nextOffset();
    }

    public long bytes() {
        return replica.log().bytes();
    }

    @Override
    public boolean hasLostCheckpoint() {
        return replica.hasLostCheckpoint();
    }

    @Override
    public OptionalLong entriesBeyondCheckpoint() {
        return replica.entriesBeyondCheckpoint();
    }

    @Override
    public Stretch read(long offset) {
        try {
            List<Span> spans = replica.log().read(offset, READ_BYTES).stream()
                    .map(stored -> new Span(stored.firstOffset(), stored.count(), stored.timestamp(), stored.payload()))
                    .toList();
            return new Stretch(spans, null, spans.get(spans.size() - 1).nextOffset());
        } catch (DamagedRangeException e) {
            return new Stretch(List.of(), e.range().toString(), e.range().end());
        }
    }
}
