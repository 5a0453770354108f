package dev.ordo.protocol;

import java.util.List;

/**
 * What one broker's own clients have appended and read since it started. A sum over the brokers counts each request once.
 *
 * @param appends how many appends were acknowledged, however long they took
 * @param appendLatency from the shortest bound up; each bucket includes those before it
 */
public record Traffic(
        long appendedRecords,
        long appendedBytes,
        long readRecords,
        long readBytes,
        long appends,
        List<Bucket> appendLatency) {
    public static final Traffic NONE = new Traffic(0, 0, 0, 0, 0, List.of());

    /** How many appends took at most this many milliseconds. */
    public record Bucket(double leMs, long count) {}
}
