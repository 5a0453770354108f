package dev.ordo.broker.inspect;

import dev.ordo.protocol.Span;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Records in one order, as a data directory or a backup holds them. */
public interface StoredLog {
    /**
     * Some records, or else a range that cannot be read.
     *
     * @param damage that range, in words
     */
    record Stretch(List<Span> spans, @Nullable String damage, long nextOffset) {}

    /** As in {@code shard 3 of topic 'orders'}. */
    String title();

    /** The shard that its records are labelled with, unless they are a global topic's. */
    OptionalInt label();

    long startOffset();

    long nextOffset();

    boolean hasLostCheckpoint();

    /** Empty if damage to the checkpoint or the journal keeps it unknown. */
    OptionalLong entriesBeyondCheckpoint();

    /** Reads from the start offset, or from where an earlier stretch ended short of the next offset. The first span can begin earlier. */
    Stretch read(long offset);
}
