package dev.ordo.broker.shard;

import dev.ordo.protocol.IdempotencyKey;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Idempotency keys and what their appends were answered, oldest first. It is two flat arrays, about 50 bytes a key, so
 * the collector has nothing to trace and a checkpoint is one copy.
 */
final class KeyTable {
    /** The append that first used a key. */
    record Use(long digest, long offset, long timestamp) {}

    private static final int HIGH = 0;
    private static final int LOW = 1;
    private static final int DIGEST = 2;
    private static final int OFFSET = 3;
    private static final int TIMESTAMP = 4;
    private static final int COLUMNS = 5;

    static final int STORED_BYTES_PER_KEY = COLUMNS * Long.BYTES;

    private static final int MIN_CAPACITY = 8;
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    /** Clients do the hashing, and could otherwise make all keys meet in one slot. No decision depends on it. */
    private final long salt = ThreadLocalRandom.current().nextLong();

    private long[] rows = {};
    /** Open addressing, at most half full. A slot holds a row's number plus one, or 0. */
    private int[] slots = {};

    private volatile int size;

    /** Safe on any thread. */
    int size() {
        return size;
    }

    @Nullable
    Use find(IdempotencyKey key) {
        int row = size == 0 ? -1 : slots[slotOf(key.high(), key.low())] - 1;
        int at = row * COLUMNS;
        return row < 0 ? null : new Use(rows[at + DIGEST], rows[at + OFFSET], rows[at + TIMESTAMP]);
    }

    /** The key must be new. */
    void add(IdempotencyKey key, long offset, long timestamp) {
        int row = size;
        int at = row * COLUMNS;
        if (at == rows.length) {
            resize(Math.max(MIN_CAPACITY, row + row / 4));
        }
        rows[at + HIGH] = key.high();
        rows[at + LOW] = key.low();
        rows[at + DIGEST] = key.digest();
        rows[at + OFFSET] = offset;
        rows[at + TIMESTAMP] = timestamp;
        index(row);
        size = row + 1;
    }

    /** Takes time by the keys that stay, so drop many at once. */
    void dropOldest(int count) {
        int left = size - count;
        System.arraycopy(rows, count * COLUMNS, rows, 0, left * COLUMNS);
        size = left;
        int capacity = rows.length / COLUMNS;
        resize(left < capacity * 2 / 3 ? left + left / 8 : capacity);
    }

    void writeTo(ByteBuf out) {
        int bytes = size * STORED_BYTES_PER_KEY;
        out.writeInt(size).ensureWritable(bytes);
        out.nioBuffer(out.writerIndex(), bytes).asLongBuffer().put(rows, 0, size * COLUMNS);
        out.writerIndex(out.writerIndex() + bytes);
    }

    void readFrom(ByteBuf in) {
        int count = Objects.checkIndex(in.readInt(), in.readableBytes() / STORED_BYTES_PER_KEY + 1);
        rows = new long[count * COLUMNS];
        in.readSlice(count * STORED_BYTES_PER_KEY).nioBuffer().asLongBuffer().get(rows);
        size = count;
        resize(count);
    }

    private void resize(int capacity) {
        if (rows.length != capacity * COLUMNS) {
            rows = Arrays.copyOf(rows, capacity * COLUMNS);
        }
        slots = new int[2 * capacity];
        for (int row = 0, end = size; row < end; row++) {
            index(row);
        }
    }

    private void index(int row) {
        slots[slotOf(rows[row * COLUMNS + HIGH], rows[row * COLUMNS + LOW])] = row + 1;
    }

    /** The slot that holds this key, or the empty one that would. */
    private int slotOf(long high, long low) {
        int slot = (int) (((mix(mix(high ^ salt) ^ low) >>> 32) * slots.length) >>> 32);
        while (slots[slot] != 0) {
            int at = (slots[slot] - 1) * COLUMNS;
            if (rows[at + HIGH] == high && rows[at + LOW] == low) {
                break;
            }
            slot = slot + 1 == slots.length ? 0 : slot + 1;
        }
        return slot;
    }

    private static long mix(long value) {
        return (value ^ (value >>> 32)) * GOLDEN_RATIO;
    }
}
