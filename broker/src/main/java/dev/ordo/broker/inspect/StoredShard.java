package dev.ordo.broker.inspect;

import dev.ordo.broker.metadata.Topic;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.Span;
import dev.ordo.raft.ReplicaInspection;
import dev.ordo.storage.log.DamagedRangeException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A shard's replica in a stopped broker: its records up to its checkpoint, or all that are left if that is lost. */
public final class StoredShard {
    /**
     * Some records, or else a range that cannot be read.
     *
     * @param damage that range, in words
     */
    public record Stretch(List<Span> spans, @Nullable String damage, long nextOffset) {}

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

    public boolean isGlobal() {
        return topic != null && topic.ordering() == Ordering.GLOBAL;
    }

    public long startOffset() {
        return replica.log().startOffset();
    }

    public long nextOffset() {
        return replica.log().nextOffset();
    }

    public long bytes() {
        return replica.log().bytes();
    }

    public boolean hasLostCheckpoint() {
        return replica.hasLostCheckpoint();
    }

    /** Empty if damage to the checkpoint or the journal keeps it unknown. */
    public OptionalLong entriesBeyondCheckpoint() {
        return replica.entriesBeyondCheckpoint();
    }

    /** Reads from the start offset, or from where an earlier stretch ended short of the next offset. The first span can begin earlier. */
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
