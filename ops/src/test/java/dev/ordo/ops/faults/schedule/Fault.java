package dev.ordo.ops.faults.schedule;

import dev.ordo.ops.faults.cluster.Effect;
import java.io.IOException;
import java.util.EnumSet;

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
    POWER_CUT_ALL(8, ProcessFaults::cutPowerOfAll);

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

    boolean destroysData() {
        return EnumSet.range(WIPE, CORRUPT_CHECKPOINT).contains(this);
    }

    public boolean needsLoopDisks() {
        return this == POWER_CUT || this == POWER_CUT_ALL;
    }

    /** The fault that is likeliest to have that effect. */
    public static Fault causing(Effect effect) {
        return switch (effect) {
            case LEADER_CHANGES -> KILL_LEADER;
            case LOG_TRUNCATIONS -> PARTITION;
            case DEDUPLICATED_RETRIES -> LOSE_CLIENT_REPLIES;
            case RECORDS_COPIED, NEW_INCARNATIONS -> WIPE;
            case REPAIRS -> CORRUPT_SHARD_LOG;
        };
    }
}
