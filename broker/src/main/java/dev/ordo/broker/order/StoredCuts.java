package dev.ordo.broker.order;

import dev.ordo.raft.StateMachine;
import dev.ordo.storage.log.ShardLog;
import java.nio.ByteBuffer;

/** A sequencer's state, with no broker running. */
public final class StoredCuts {
    private StoredCuts() {}

    /** A state machine that only replays. */
    public static StateMachine<?> machine(int shards, ShardLog log) {
        return new SequencerState(shards, log, () -> {});
    }

    /** Where the topic starts for readers, by what a sequencer saved. Its cuts can start earlier. */
    public static long startOffset(byte[] state) {
        return Goal.decode(ByteBuffer.wrap(state)).startOffset();
    }

    public static boolean isSealed(byte[] state) {
        return Goal.decode(ByteBuffer.wrap(state)).sealed();
    }
}
