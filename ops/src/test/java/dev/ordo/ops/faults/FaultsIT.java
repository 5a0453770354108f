package dev.ordo.ops.faults;

import static dev.ordo.ops.faults.schedule.Fault.BRIDGE_PARTITION;
import static dev.ordo.ops.faults.schedule.Fault.CORRUPT_SHARD_LOG;
import static dev.ordo.ops.faults.schedule.Fault.KILL_ALL;
import static dev.ordo.ops.faults.schedule.Fault.KILL_LEADER;
import static dev.ordo.ops.faults.schedule.Fault.LOSE_CLIENT_REPLIES;
import static dev.ordo.ops.faults.schedule.Fault.ONE_WAY_PARTITION;
import static dev.ordo.ops.faults.schedule.Fault.PARTITION;
import static dev.ordo.ops.faults.schedule.Fault.PAUSE;
import static dev.ordo.ops.faults.schedule.Fault.WIPE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.ops.faults.cluster.Effect;
import dev.ordo.ops.faults.cluster.Hardware;
import java.nio.file.Path;
import java.util.EnumSet;
import org.junit.jupiter.api.Test;

class FaultsIT {
    static final Path FOLDER = Path.of("target", "faults");
    static final long SEED = Long.getLong("seed", 1);

    @Test
    void everyGuaranteeHoldsThroughFaults() throws Exception {
        Plan plan = Plan.of(
                SEED,
                Hardware.DIRECTORIES,
                EnumSet.allOf(Effect.class),
                LOSE_CLIENT_REPLIES,
                PARTITION,
                KILL_LEADER,
                ONE_WAY_PARTITION,
                WIPE,
                PAUSE,
                CORRUPT_SHARD_LOG,
                BRIDGE_PARTITION,
                KILL_ALL);

        Summary summary = Trial.run(plan, FOLDER, System.out);

        assertThat(summary.anomalies())
                .as("seed %d, kept in %s", SEED, FOLDER.toAbsolutePath())
                .isEmpty();
    }
}
