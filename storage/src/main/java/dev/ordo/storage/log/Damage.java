package dev.ordo.storage.log;

/** What a shard log tells its watcher that it has found. */
public enum Damage {
    /** Some records may be unreadable. {@link ShardLog#damage} says which. */
    RECORDS,
    /** A segment's index failed its checksum or pointed to the wrong place, and has been rebuilt. */
    INDEX
}
