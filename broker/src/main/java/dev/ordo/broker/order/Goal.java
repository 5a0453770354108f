package dev.ordo.broker.order;

import dev.ordo.broker.shard.Length;
import dev.ordo.storage.StorageException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How far a sequencer should have come: its Raft entry, and also its state. Each part only ever rises, so any number of
 * requests merge into one entry, and an entry that is late or repeated does no harm.
 *
 * @param lengths of each shard, as committed there
 * @param startOffset where the topic starts for readers
 * @param keptOffset where its cuts start, which is no later
 */
record Goal(long timestamp, List<Length> lengths, long startOffset, long keptOffset, boolean sealed) {
    private static final byte VERSION = 1;

    static Goal none(int shards) {
        return new Goal(0, Collections.nCopies(shards, Length.ZERO), 0, 0, false);
    }

    Goal at(long newTimestamp) {
        return new Goal(Math.max(timestamp, newTimestamp), lengths, startOffset, keptOffset, sealed);
    }

    Goal covering(int shard, Length length) {
        List<Length> longer = new ArrayList<>(lengths);
        longer.set(shard, lengths.get(shard).max(length));
        return new Goal(timestamp, longer, startOffset, keptOffset, sealed);
    }

    Goal startingAt(long offset) {
        return new Goal(timestamp, lengths, Math.max(startOffset, offset), keptOffset, sealed);
    }

    Goal keepingFrom(long offset) {
        return new Goal(timestamp, lengths, startOffset, Math.max(keptOffset, offset), sealed);
    }

    Goal withSeal() {
        return new Goal(timestamp, lengths, startOffset, keptOffset, true);
    }

    /** Whether a sequencer that has come so far has nothing left to do for this. */
    boolean isMetBy(Goal reached) {
        return reached.sealed
                || (!sealed
                        && startOffset <= reached.startOffset
                        && keptOffset <= reached.keptOffset
                        && IntStream.range(0, lengths.size())
                                .allMatch(shard -> lengths.get(shard).records()
                                        <= reached.lengths.get(shard).records()));
    }

    ByteBuffer encode() {
        ByteBuf out = Unpooled.buffer().writeByte(VERSION).writeLong(timestamp);
        out.writeLong(startOffset).writeLong(keptOffset).writeBoolean(sealed).writeInt(lengths.size());
        lengths.forEach(length -> length.writeTo(out));
        return out.nioBuffer();
    }

    static Goal decode(ByteBuffer bytes) {
        ByteBuf in = Unpooled.wrappedBuffer(bytes);
        try {
            StorageException.requireFormat("a sequencer's entry or state", in.readByte(), VERSION);
            long timestamp = in.readLong();
            long startOffset = in.readLong();
            long keptOffset = in.readLong();
            boolean sealed = in.readBoolean();
            List<Length> lengths = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                lengths.add(Length.readFrom(in));
            }
            return new Goal(timestamp, lengths, startOffset, keptOffset, sealed);
        } catch (IndexOutOfBoundsException e) {
            throw new StorageException("A sequencer's entry or state is shorter than it declares.");
        }
    }
}
