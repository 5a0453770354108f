package dev.ordo.client.transport;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.Units;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The moment at which an operation stops retrying, on the monotonic clock. */
public record Deadline(Duration allowed, long endNanos) {
    public static Deadline after(Duration allowed) {
        return new Deadline(allowed, System.nanoTime() + TimeUnit.NANOSECONDS.convert(allowed));
    }

    public long remainingNanos() {
        return endNanos - System.nanoTime();
    }

    public boolean hasPassed() {
        return remainingNanos() <= 0;
    }

    /** What to report once it has passed, given the last thing that went wrong, if anything did. */
    public Problem missed(@Nullable Problem last) {
        String gaveUp = "gave up after " + Units.formatDuration(allowed) + ": ";
        return last == null
                ? Problem.of(ErrorCode.TIMEOUT, gaveUp + "the cluster did not answer; check its health")
                : new Problem(last.code(), gaveUp + last.detail(), null, last.fields());
    }
}
