package dev.ordo.ops.faults;

import dev.ordo.ops.faults.cluster.Effect;
import dev.ordo.ops.faults.cluster.Hardware;
import dev.ordo.ops.faults.cluster.Shape;
import dev.ordo.ops.faults.schedule.Fault;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/**
 * What one {@link Trial} does.
 *
 * @param jvmFlags further ones for the brokers
 * @param rate the records a second that the writers offer
 * @param faults struck in turn, until they run out or the time does
 * @param required what must have happened for the trial to count
 */
record Plan(
        long seed,
        Shape shape,
        Hardware hardware,
        List<String> jvmFlags,
        int rate,
        Iterator<Fault> faults,
        Duration time,
        Set<Effect> required) {
    static Plan of(long seed, Shape shape, Hardware hardware, Set<Effect> required, Fault... faults) {
        // Moves are throttled, so a trial with many takes as long as its logs are.
        int rate = shape.canChange() ? 1_000 : 4_000;
        return new Plan(
                seed, shape, hardware, List.of(), rate, List.of(faults).iterator(), Duration.ofHours(1), required);
    }
}
