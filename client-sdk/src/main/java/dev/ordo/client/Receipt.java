package dev.ordo.client;

/**
 * Where a record is, now that a majority has it on disk.
 *
 * @param shard zero on a global topic
 * @param offset its place in its log
 * @param timestamp the broker's time, in epoch milliseconds
 */
public record Receipt(int shard, long offset, long timestamp) {}
