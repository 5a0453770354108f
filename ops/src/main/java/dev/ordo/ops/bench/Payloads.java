package dev.ordo.ops.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.ordo.ops.bench.Workload.Variant;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Keys and values, made ahead of time so that a record costs the driver two stores. A value is random bytes, the first
 * sixteen of which are overwritten with its sequence number and, if there is room, the time when it was due.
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

    Payloads(Workload workload) {
        SplittableRandom random = new SplittableRandom(1);
        int valueBytes = workload.valueBytes();
        keys = randomArrays(KEYS, KEY_BYTES, random);
        values = randomArrays(Integer.highestOneBit(Math.max(1, POOL_BYTES / valueBytes)), valueBytes, random);
        if (workload.variant() instanceof Variant.Skewed) {
            byte[][] few = keys.clone();
            Arrays.setAll(keys, index -> few[Integer.numberOfTrailingZeros(index)]);
        } else if (workload.variant() instanceof Variant.Text) {
            Arrays.setAll(values, index -> orders(valueBytes, random));
        }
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
        if (value.length >= 2 * Long.BYTES) {
            LONGS.set(value, Long.BYTES, dueNanos);
        }
        return value;
    }

    static long sequence(byte[] value) {
        return (long) LONGS.get(value, 0);
    }

    static long dueNanos(byte[] value) {
        return value.length >= 2 * Long.BYTES ? (long) LONGS.get(value, Long.BYTES) : UNTIMED;
    }

    private static byte[] orders(int length, SplittableRandom random) {
        StringBuilder json = new StringBuilder();
        while (json.length() < length) {
            json.append("{\"order\":%d,\"customer\":\"c-%d\",\"state\":\"placed\",\"currency\":\"EUR\",\"cents\":%d}"
                    .formatted(random.nextInt(1_000_000), random.nextInt(1_000), random.nextInt(10_000)));
        }
        return Arrays.copyOf(json.toString().getBytes(US_ASCII), length);
    }

    private static byte[][] randomArrays(int count, int length, SplittableRandom random) {
        byte[][] arrays = new byte[count][length];
        Arrays.stream(arrays).forEach(random::nextBytes);
        return arrays;
    }
}
