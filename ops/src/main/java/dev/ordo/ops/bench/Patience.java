package dev.ordo.ops.bench;

import dev.ordo.ops.terminal.Failure;
import java.time.Duration;

/** Waits for what a sound cluster comes to by itself. */
final class Patience {
    static final Duration LIMIT = Duration.ofMinutes(2);

    interface Goal {
        boolean isReached() throws InterruptedException;
    }

    private Patience() {}

    static void await(String complaint, Duration pause, Goal goal) throws InterruptedException {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (!goal.isReached()) {
            if (System.nanoTime() - deadline > 0) {
                throw new Failure("%s within %d s".formatted(complaint, LIMIT.toSeconds()));
            }
            Thread.sleep(pause.toMillis());
        }
    }
}
