package dev.ordo.raft;

/** What of a replica can be found damaged, and be repaired. */
public enum DamagedPart {
    /** A range of the shard log, which is copied from a peer. */
    RECORDS,
    /** A segment's index, which is rebuilt from the segment. */
    INDEX,
    /** The checkpoint, which a running replica writes again and a closed one gets from a peer. */
    CHECKPOINT
}
