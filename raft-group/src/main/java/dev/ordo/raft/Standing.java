package dev.ordo.raft;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * How complete a replica's records are.
 *
 * @param nextOffset with what an unfinished copy has fetched
 * @param awaitsRepair whether it has damage of which another replica may have a good copy
 */
public record Standing(long startOffset, long nextOffset, boolean awaitsRepair) {
    static Standing of(RaftGroup<?> group) {
        return new Standing(
                group.log().startOffset(),
                Math.max(group.log().nextOffset(), group.checkpoints().copiedUpTo()),
                group.log().damage().stream()
                        .anyMatch(range -> !range.without(group.lostRanges()).isEmpty()));
    }

    /** Empty for an empty reply. */
    static Optional<Standing> readFrom(ByteBuffer in) {
        return in.hasRemaining()
                ? Optional.of(new Standing(in.getLong(), in.getLong(), in.get() != 0))
                : Optional.empty();
    }

    void writeTo(ByteBuf out) {
        out.writeLong(startOffset).writeLong(nextOffset).writeBoolean(awaitsRepair);
    }
}
