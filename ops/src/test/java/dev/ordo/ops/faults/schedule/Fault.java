package dev.ordo.ops.faults.schedule;

import dev.ordo.ops.faults.cluster.Effect;
import dev.ordo.ops.faults.cluster.Hardware;
import dev.ordo.ops.faults.cluster.Shape;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Optional;

/** A kind of fault, with how many of it are in each deck that a soak shuffles. */
public enum Fault {
    KILL(2, ProcessFaults::killOne),
    KILL_LEADER(3, ProcessFaults::killLeader),
    KILL_TWO(1, ProcessFaults::killTwo),
    KILL_ALL(1, ProcessFaults::killAll),
    KILL_DURING_PARTITION(1, ProcessFaults::killDuringPartition),
    SIGTERM(2, ProcessFaults::terminate),
    PAUSE(5, ProcessFaults::pause),
    PARTITION(5, NetworkFaults::isolateLeader),
    ONE_WAY_PARTITION(5, NetworkFaults::oneWay),
    BRIDGE_PARTITION(4, NetworkFaults::bridge),
    LOSE_CLIENT_REPLIES(7, NetworkFaults::loseClientReplies),
    LOSE_PEER_REPLIES(6, NetworkFaults::losePeerReplies),
    WIPE(1, DiskFaults::wipe),
    RESTORE_BACKUP(1, DiskFaults::restoreBackup),
    CORRUPT_JOURNAL(1, DiskFaults::corruptJournal),
    CORRUPT_SHARD_LOG(1, DiskFaults::corruptShardLog),
    CORRUPT_TRIMMED_LOG(1, DiskFaults::corruptTrimmedLog),
    CORRUPT_INDEX(1, DiskFaults::corruptIndex),
    CORRUPT_CHECKPOINT(1, DiskFaults::corruptCheckpoint),
    POWER_CUT(2, ProcessFaults::cutPowerOfSome),
    POWER_CUT_ALL(8, ProcessFaults::cutPowerOfAll),
    KILL_SEQUENCER(4, OrderFaults::killSequencer),
    STRAND_RECORDS(3, OrderFaults::strandRecords),
    ROLLING_RESTART(1, RollingRestart::play),
    CHANGE_ADDRESS(2, ClusterChanges::changeAddress),
    JOIN(4, ClusterChanges::join),
    DRAIN(2, ClusterChanges::drain),
    DECOMMISSION(4, ClusterChanges::decommission),
    TAKE_BACK_DECOMMISSION(2, ClusterChanges::takeBackDecommission),
    REPLACE_DEAD(3, ClusterChanges::replaceDead),
    REBALANCE(1, ClusterChanges::rebalance),
    CHANGE_REPLICAS(3, ClusterChanges::changeReplicas);

    interface Script {
        /** False if there was nothing to strike yet, and nothing was done. */
        boolean play(Scene scene) throws IOException, InterruptedException;
    }

    final int perDeck;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a static method.
    final Script script;

    Fault(int perDeck, Script script) {
        this.perDeck = perDeck;
        this.script = script;
    }

    /** Whether it first waits for the cluster to have recovered from all before it. */
    boolean needsHealth() {
        return EnumSet.range(WIPE, CORRUPT_CHECKPOINT).contains(this)
                || EnumSet.range(STRAND_RECORDS, CHANGE_REPLICAS).contains(this);
    }

    /** The option of a soak without which it cannot be played, if that is lacking. */
    public Optional<String> lacks(Shape shape, Hardware hardware) {
        if (hardware == Hardware.DIRECTORIES
                && EnumSet.of(POWER_CUT, POWER_CUT_ALL).contains(this)) {
            return Optional.of("--power-cuts");
        }
        if (!shape.hasSequencers() && EnumSet.of(KILL_SEQUENCER, STRAND_RECORDS).contains(this)) {
            return Optional.of("--global-shards 3");
        }
        boolean needsSpareBroker = EnumSet.range(JOIN, CHANGE_REPLICAS).contains(this);
        return needsSpareBroker && !shape.canChange() ? Optional.of("--brokers 5") : Optional.empty();
    }

    /** The fault that is likeliest to have that effect. */
    public static Fault causing(Effect effect) {
        return switch (effect) {
            case LEADER_CHANGES -> KILL_LEADER;
            case LOG_TRUNCATIONS -> PARTITION;
            case DEDUPLICATED_RETRIES -> LOSE_CLIENT_REPLIES;
            case RECORDS_COPIED, NEW_INCARNATIONS -> WIPE;
            case REPAIRS -> CORRUPT_SHARD_LOG;
            case SEQUENCER_CHANGES -> KILL_SEQUENCER;
            case RECORDS_STRANDED -> STRAND_RECORDS;
            case REPLICAS_MOVED, MOVES_INTERRUPTED -> REPLACE_DEAD;
        };
    }
}
