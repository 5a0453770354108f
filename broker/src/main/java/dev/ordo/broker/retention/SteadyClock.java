package dev.ordo.broker.retention;

import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The system's clock, but slow to believe that it jumped ahead: records that expire by a wrong clock do not come back when
 * it is put right. A jump back counts at once, since it only keeps records longer.
 */
final class SteadyClock {
    /** Time for an operator, or a time server, to undo a mistake. */
    static final Duration DOUBT = Duration.ofHours(1);

    private static final Logger LOG = LoggerFactory.getLogger(SteadyClock.class);
    private static final long JUMP_MILLIS = 1_000;

    // A lead is how far the system's clock is ahead of the monotonic one.
    private long believedLead;
    private long lastLead;
    private long lastJumpMillis;

    SteadyClock(long monotonicMillis, long systemMillis) {
        believedLead = systemMillis - monotonicMillis;
        lastLead = believedLead;
    }

    /** Take the monotonic reading first. A pause between the two then looks like a jump ahead, and is not believed. */
    synchronized long now(long monotonicMillis, long systemMillis) {
        long lead = systemMillis - monotonicMillis;
        boolean ahead = lead > believedLead + JUMP_MILLIS;
        if (ahead && lead > lastLead + JUMP_MILLIS) {
            lastJumpMillis = monotonicMillis;
            LOG.warn(
                    "The clock jumped ahead by {} s. Retention ignores that for an hour: if it is wrong, set the clock back",
                    (lead - lastLead) / 1000);
        }
        lastLead = lead;
        if (!ahead || monotonicMillis - lastJumpMillis >= DOUBT.toMillis()) {
            believedLead = lead;
        }
        return monotonicMillis + believedLead;
    }
}
