package dev.ordo.ops.bench;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Keys and values, made ahead of time so that a record costs the driver two stores. A value is random bytes, the first
 * sixteen of which are overwritten with its sequence number and the time when it was due.
 */
final class Payloads {
    /** Enough to load 300 shards about evenly. Record {@code n} has key {@code n % KEYS}. */
    static final int KEYS = 1 << 14;

    static final int KEY_BYTES = 8;
    static final long UNTIMED = Long.MIN_VALUE;

    /** Values repeat only this far apart, which is more than a batch, so no compressor could gain from it. */
    private static final int POOL_BYTES = 2 << 20;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[][] keys;
    private final byte[][] values;

    Payloads(int valueBytes) {
        SplittableRandom random = new SplittableRandom(1);
        keys = randomArrays(KEYS, KEY_BYTES, random);
        values = randomArrays(Integer.highestOneBit(POOL_BYTES / valueBytes), valueBytes, random);
    }

    static int keyIndex(long sequence) {
        return (int) (sequence & (KEYS - 1));
    }

    /** A key keeps to one producer, and so keeps its order. */
    static int producer(long sequence, int producers) {
        return keyIndex(sequence) % producers;
    }

    byte[] key(long sequence) {
        return keys[keyIndex(sequence)];
    }

    byte[] value(long sequence, long dueNanos) {
        byte[] value = values[(int) (sequence & (values.length - 1))];
        LONGS.set(value, 0, sequence);
        LONGS.set(value, Long.BYTES, dueNanos);
        return value;
    }

    static long sequence(byte[] value) {
        return (long) LONGS.get(value, 0);
    }

    static long dueNanos(byte[] value) {
        return (long) LONGS.get(value, Long.BYTES);
    }

    private static byte[][] randomArrays(int count, int length, SplittableRandom random) {
        byte[][] arrays = new byte[count][length];
        Arrays.stream(arrays).forEach(random::nextBytes);
        return arrays;
    }
}
