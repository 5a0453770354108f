package dev.ordo.raft.peer;

/**
 * What one broker can ask of another. Each service has a TCP connection of its own, so that a long message of one never
 * delays another. The order of the constants is part of the peer protocol.
 */
public enum Service {
    /** Raft's votes, heartbeats and read barriers. */
    RAFT_CONTROL,
    /** Raft's log entries. */
    RAFT_ENTRIES,
    /** Ranges of a shard log, for a replica that lacks them. */
    COPY,
    /** Clients' requests, on their way to a leader. */
    FORWARD,
    /** Their fetches, whose long answers would hold up those to appends. */
    FORWARD_FETCH,
    /** Changes to the cluster's metadata, on their way to its leader. */
    METADATA,
    /** Which groups a broker leads, and how they are doing. */
    CENSUS,
    /** Word that a broker has trouble with its disk, or is about to stop. */
    CONDITION,
    /** What time a broker takes it to be. */
    CLOCK,
    /** Word that a token is revoked. */
    TOKENS
}
