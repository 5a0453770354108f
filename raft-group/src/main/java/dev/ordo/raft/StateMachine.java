package dev.ordo.raft;

import java.nio.ByteBuffer;

/**
 * What a group replicates. It must be deterministic: time and identity arrive inside the entry. All methods run on the
 * group's apply thread, and an exception from any of them stops the broker.
 *
 * <p>Its state has two parts. Records go to the {@link dev.ordo.storage.log.ShardLog} that it was made with, and the group
 * looks after those. Everything else is what {@link #save} returns, and should be small. It may trim the log,
 * but must not let its state depend on where that starts: a replica can hear of a trim from a peer before it applies it.
 *
 * @param <R> what a proposer learns of its entry
 */
public interface StateMachine<R> {
    /** Applies a committed entry. The buffer is on the heap, and may be kept but not changed. */
    R apply(ByteBuffer entry);

    byte[] save();

    /** Replaces the state with one that this replica or another saved. The log already ends where it then did. */
    void restore(byte[] state);
}
