package dev.ordo.ops.faults;

import static dev.ordo.ops.faults.FaultsIT.FOLDER;
import static dev.ordo.ops.faults.FaultsIT.SEED;
import static dev.ordo.ops.faults.schedule.Fault.LOSE_CLIENT_REPLIES;
import static dev.ordo.ops.faults.schedule.Fault.PARTITION;
import static dev.ordo.ops.faults.schedule.Fault.POWER_CUT;
import static dev.ordo.ops.faults.schedule.Fault.POWER_CUT_ALL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.ops.faults.cluster.Hardware;
import dev.ordo.ops.faults.cluster.Shape;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.schedule.Fault;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("power-cuts")
class PowerCutIT {
    /** The first two leave time for checkpoints, and for journals to recycle what only shard logs then hold. */
    private static final Fault[] FAULTS = {
        LOSE_CLIENT_REPLIES, PARTITION, POWER_CUT_ALL, POWER_CUT, POWER_CUT_ALL, POWER_CUT_ALL
    };

    @Test
    void acknowledgedRecordsSurvivePowerCuts() throws Exception {
        Summary summary =
                Trial.run(Plan.of(SEED, Shape.PLAIN, Hardware.LOOP_DISKS, Set.of(), FAULTS), FOLDER, System.out);

        assertThat(summary.anomalies())
                .as("seed %d, kept in %s", SEED, FOLDER.toAbsolutePath())
                .isEmpty();
    }

    @Test
    void withoutFsyncTheSameCutsLoseThem(@TempDir Path folder) throws Exception {
        Summary summary = Trial.run(
                Plan.of(SEED, Shape.PLAIN, Hardware.LOOP_DISKS_WITHOUT_FSYNC, Set.of(), FAULTS), folder, System.out);

        assertThat(summary.anomalies()).extracting(Anomaly::kind).contains(Anomaly.Kind.LOST);
    }
}
