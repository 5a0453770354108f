package dev.ordo.ops.faults;

import static dev.ordo.ops.faults.schedule.Fault.BRIDGE_PARTITION;
import static dev.ordo.ops.faults.schedule.Fault.CHANGE_ADDRESS;
import static dev.ordo.ops.faults.schedule.Fault.CHANGE_REPLICAS;
import static dev.ordo.ops.faults.schedule.Fault.CORRUPT_SHARD_LOG;
import static dev.ordo.ops.faults.schedule.Fault.DECOMMISSION;
import static dev.ordo.ops.faults.schedule.Fault.DRAIN;
import static dev.ordo.ops.faults.schedule.Fault.JOIN;
import static dev.ordo.ops.faults.schedule.Fault.KILL_ALL;
import static dev.ordo.ops.faults.schedule.Fault.KILL_LEADER;
import static dev.ordo.ops.faults.schedule.Fault.KILL_SEQUENCER;
import static dev.ordo.ops.faults.schedule.Fault.LOSE_CLIENT_REPLIES;
import static dev.ordo.ops.faults.schedule.Fault.LOSE_PEER_REPLIES;
import static dev.ordo.ops.faults.schedule.Fault.ONE_WAY_PARTITION;
import static dev.ordo.ops.faults.schedule.Fault.PARTITION;
import static dev.ordo.ops.faults.schedule.Fault.PAUSE;
import static dev.ordo.ops.faults.schedule.Fault.REBALANCE;
import static dev.ordo.ops.faults.schedule.Fault.REPLACE_DEAD;
import static dev.ordo.ops.faults.schedule.Fault.ROLLING_RESTART;
import static dev.ordo.ops.faults.schedule.Fault.STRAND_RECORDS;
import static dev.ordo.ops.faults.schedule.Fault.TAKE_BACK_DECOMMISSION;
import static dev.ordo.ops.faults.schedule.Fault.WIPE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.ops.faults.cluster.Hardware;
import dev.ordo.ops.faults.cluster.Shape;
import dev.ordo.ops.faults.schedule.Fault;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class FaultsIT {
    static final Path FOLDER = Path.of("target", "faults");
    static final long SEED = Long.getLong("seed", 1);

    @Test
    void everyGuaranteeHoldsThroughFaults() throws Exception {
        passes(
                Shape.PLAIN,
                LOSE_CLIENT_REPLIES,
                PARTITION,
                KILL_LEADER,
                ONE_WAY_PARTITION,
                WIPE,
                PAUSE,
                CORRUPT_SHARD_LOG,
                BRIDGE_PARTITION,
                KILL_ALL);
    }

    @Test
    @Tag("long")
    void aGlobalTopicOfSeveralShardsKeepsThemToo() throws Exception {
        passes(
                new Shape(3, 3),
                LOSE_CLIENT_REPLIES,
                KILL_SEQUENCER,
                PARTITION,
                STRAND_RECORDS,
                LOSE_PEER_REPLIES,
                WIPE,
                PAUSE,
                CORRUPT_SHARD_LOG,
                ONE_WAY_PARTITION,
                KILL_ALL);
    }

    @Test
    @Tag("long")
    void fiveBrokersKeepThemThroughEveryChange() throws Exception {
        passes(
                new Shape(5, 2),
                DECOMMISSION,
                PARTITION,
                JOIN,
                KILL_LEADER,
                CHANGE_REPLICAS,
                LOSE_CLIENT_REPLIES,
                CHANGE_ADDRESS,
                REPLACE_DEAD,
                PAUSE,
                DRAIN,
                TAKE_BACK_DECOMMISSION,
                REBALANCE,
                ROLLING_RESTART);
    }

    private static void passes(Shape shape, Fault... faults) throws Exception {
        Plan plan = Plan.of(SEED, shape, Hardware.DIRECTORIES, shape.effects(), faults);

        Summary summary = Trial.run(plan, FOLDER, System.out);

        assertThat(summary.anomalies())
                .as("seed %d, kept in %s", SEED, FOLDER.toAbsolutePath())
                .isEmpty();
    }
}
