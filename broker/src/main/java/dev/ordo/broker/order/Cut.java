package dev.ordo.broker.order;

import dev.ordo.broker.shard.Length;
import dev.ordo.storage.StorageException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One step of a topic's order: each shard's length before it and after it. The records in between are ordered by shard,
 * and then by shard offset. So a cut alone gives their offsets in the topic, which are dense.
 */
public record Cut(long timestamp, List<Length> before, List<Length> after) {
    private static final byte VERSION = 1;

    /** From an excerpt of the sequencer's log, which has the offsets and the time of the cut's records. */
    public static Cut decode(long timestamp, ByteBuffer payload) {
        ByteBuf in = Unpooled.wrappedBuffer(payload);
        StorageException.requireFormat("a cut", in.readByte(), VERSION);
        List<Length> before = new ArrayList<>();
        List<Length> after = new ArrayList<>();
        while (in.isReadable()) {
            Length length = Length.readFrom(in);
            before.add(length);
            after.add(in.readBoolean() ? Length.readFrom(in) : length);
        }
        return new Cut(timestamp, before, after);
    }

    public ByteBuffer encode() {
        ByteBuf out = Unpooled.buffer().writeByte(VERSION);
        for (int shard = 0; shard < before.size(); shard++) {
            boolean grew = !after.get(shard).equals(before.get(shard));
            before.get(shard).writeTo(out);
            out.writeBoolean(grew);
            if (grew) {
                after.get(shard).writeTo(out);
            }
        }
        return out.nioBuffer();
    }

    public long firstOffset() {
        return records(before);
    }

    public long nextOffset() {
        return records(after);
    }

    /** One for each shard, in the topic's order. That of an idle shard is empty. */
    public List<Run> runs() {
        List<Run> runs = new ArrayList<>(before.size());
        long offset = firstOffset();
        for (int shard = 0; shard < before.size(); shard++) {
            Length from = before.get(shard);
            Length to = after.get(shard);
            int count = Math.toIntExact(to.records() - from.records());
            runs.add(new Run(shard, from.records(), offset, count, to.bytes() - from.bytes(), timestamp));
            offset += count;
        }
        return runs;
    }

    static long records(List<Length> shards) {
        return shards.stream().mapToLong(Length::records).sum();
    }

    static long bytes(List<Length> shards) {
        return shards.stream().mapToLong(Length::bytes).sum();
    }
}
