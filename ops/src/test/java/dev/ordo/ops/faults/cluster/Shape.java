package dev.ordo.ops.faults.cluster;

import dev.ordo.ops.faults.history.Log;
import java.util.EnumSet;
import java.util.Set;

/**
 * What kind of cluster a trial strikes.
 *
 * @param brokers how many found it
 * @param globalShards how many shards each global topic has. Its clients see one log, however many there are
 */
public record Shape(int brokers, int globalShards) {
    public static final Shape PLAIN = new Shape(3, 1);

    /** That of every topic, between changes. */
    public static final int REPLICAS = 3;

    public boolean hasSequencers() {
        return globalShards > 1;
    }

    /** With a broker to spare, replicas can move and brokers can leave. */
    public boolean canChange() {
        return brokers > REPLICAS;
    }

    public boolean isSequenced(Log log) {
        return hasSequencers() && log.isGlobal();
    }

    /** Those that faults can have on such a cluster. */
    public Set<Effect> effects() {
        Set<Effect> effects = EnumSet.range(Effect.LEADER_CHANGES, Effect.NEW_INCARNATIONS);
        if (hasSequencers()) {
            effects.addAll(Set.of(Effect.SEQUENCER_CHANGES, Effect.RECORDS_STRANDED));
        }
        if (canChange()) {
            effects.addAll(Set.of(Effect.REPLICAS_MOVED, Effect.MOVES_INTERRUPTED));
        }
        return effects;
    }
}
