package dev.ordo.broker.cluster;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** The time that is left for a request, which is spent waiting and trying again. */
final class Deadline {
    /** A broker answers within ten seconds; the rest is for the answer itself. */
    private static final long NANOS = TimeUnit.SECONDS.toNanos(8);

    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final long endNanos = System.nanoTime() + NANOS;

    /** Blocks until an attempt yields something. Throws {@code unavailable}, with that detail, if time runs out. */
    <T> T retry(String otherwise, Supplier<CompletableFuture<Optional<T>>> attempt) {
        while (nanosLeft() > 0) {
            Optional<T> result = attempt.get()
                    .completeOnTimeout(Optional.empty(), nanosLeft(), TimeUnit.NANOSECONDS)
                    .join();
            if (result.isPresent()) {
                return result.get();
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        throw new ProblemException(ErrorCode.UNAVAILABLE, otherwise);
    }

    long nanosLeft() {
        return endNanos - System.nanoTime();
    }
}
