package dev.ordo.storage.journal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** Asks groups for checkpoints, and asks again ever more rarely while one changes nothing. */
final class CheckpointRequests {
    private static final long FIRST_PAUSE_NANOS = MILLISECONDS.toNanos(250);
    private static final long LONGEST_PAUSE_NANOS = SECONDS.toNanos(8);

    private record Asked(long firstIndex, long atNanos, long pauseNanos) {}

    private final LongConsumer checkpointNeeded;
    private Map<Long, Asked> outstanding = Map.of();

    CheckpointRequests(LongConsumer checkpointNeeded) {
        this.checkpointNeeded = checkpointNeeded;
    }

    /** Takes the groups that hold old files now; requests to any other count as met. */
    void ask(List<GroupState> holders, long nowNanos) {
        Map<Long, Asked> still = new HashMap<>();
        for (GroupState group : holders) {
            Asked asked = outstanding.get(group.replica());
            if (asked == null || asked.firstIndex() != group.firstIndex()) {
                asked = ask(group, nowNanos, FIRST_PAUSE_NANOS);
            } else if (nowNanos - asked.atNanos() >= asked.pauseNanos()) {
                asked = ask(group, nowNanos, Math.min(LONGEST_PAUSE_NANOS, 2 * asked.pauseNanos()));
            }
            still.put(group.replica(), asked);
        }
        outstanding = still;
    }

    private Asked ask(GroupState group, long nowNanos, long pauseNanos) {
        Asked asked = new Asked(group.firstIndex(), nowNanos, pauseNanos);
        checkpointNeeded.accept(group.replica());
        return asked;
    }
}
