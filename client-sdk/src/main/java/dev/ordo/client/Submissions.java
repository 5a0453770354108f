package dev.ordo.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Header;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The commands that a {@link Replica} has sent and not yet applied. A header names each, since its offset would come too
 * late: a record may be read before it is acknowledged, and its acknowledgement may never arrive.
 */
final class Submissions<R> {
    static final String HEADER = "ordo-submission";
    static final int MAX_WAITING = 10_000;

    private final Producer producer;
    private final Thread applier;
    private final String namePrefix = UUID.randomUUID() + "/";

    // Guarded by this. Futures are completed outside it, because they run the application's callbacks.
    private final Map<String, CompletableFuture<R>> waiting = new HashMap<>();
    private long submitted;
    private boolean anyUnwritten;
    private @Nullable Throwable whyStopped;

    Submissions(Producer producer, Thread applier) {
        this.producer = producer;
        this.applier = applier;
    }

    static IllegalStateException stopped(Throwable cause) {
        return new IllegalStateException("this replica has stopped: " + cause.getMessage(), cause);
    }

    CompletableFuture<R> submit(Event command) {
        CompletableFuture<R> result = new CompletableFuture<>();
        String name = admit(result);
        try {
            producer.send(command.withHeader(HEADER, name)).whenComplete((receipt, failure) -> {
                if (failure != null) {
                    sendFailed(name, failure);
                }
            });
        } catch (RuntimeException e) {
            take(name);
            throw e;
        }
        return result;
    }

    void applied(Entry command, R result) {
        List<Header> headers = command.headers();
        // Only the last counts: the others are the application's, and may be copied from an earlier command.
        Header last = headers.isEmpty() ? null : headers.get(headers.size() - 1);
        if (last != null && last.name().equals(HEADER) && last.value() != null) {
            CompletableFuture<R> own = take(new String(last.value(), UTF_8));
            if (own != null) {
                own.complete(result);
            }
        }
    }

    /** The replica applies nothing more. What is on its way may still reach the log, and so the other replicas. */
    void abandon(Throwable cause) {
        List<CompletableFuture<R>> abandoned;
        synchronized (this) {
            whyStopped = cause;
            abandoned = List.copyOf(waiting.values());
            waiting.clear();
            notifyAll();
        }
        String detail = "the replica stopped before it had the command's result: " + cause.getMessage();
        OrdoException unknown =
                OrdoException.of(Problem.of(ErrorCode.UNAVAILABLE, detail).withOutcome(Outcome.UNKNOWN));
        unknown.initCause(cause);
        abandoned.forEach(result -> result.completeExceptionally(unknown));
    }

    /** Takes no more commands, and waits for those that it has. */
    void close() {
        try {
            producer.close();
        } catch (OrdoException e) {
            // A send that ended in doubt is no failure if its command was applied.
            if (hasUnwritten()) {
                throw e;
            }
        } finally {
            await(waiting::isEmpty);
        }
    }

    private synchronized String admit(CompletableFuture<R> result) {
        // Only the applier makes room, so it cannot wait for any.
        if (!Thread.currentThread().equals(applier) && !await(() -> waiting.size() < MAX_WAITING)) {
            throw OrdoException.of(Failures.interrupted().withOutcome(Outcome.NOT_WRITTEN));
        }
        if (whyStopped != null) {
            throw stopped(whyStopped);
        }
        String name = namePrefix + submitted++;
        waiting.put(name, result);
        return name;
    }

    private void sendFailed(String name, Throwable failure) {
        CompletableFuture<R> unapplied;
        synchronized (this) {
            unapplied = take(name);
            anyUnwritten |= unapplied != null || whyStopped != null;
        }
        if (unapplied != null) {
            unapplied.completeExceptionally(failure);
        }
    }

    private synchronized boolean hasUnwritten() {
        return anyUnwritten;
    }

    private synchronized @Nullable CompletableFuture<R> take(String name) {
        notifyAll();
        return waiting.remove(name);
    }

    /** Returns false if the thread is interrupted first, and leaves it so. */
    private synchronized boolean await(BooleanSupplier condition) {
        try {
            while (!condition.getAsBoolean()) {
                wait();
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
