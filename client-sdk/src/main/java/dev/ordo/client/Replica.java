package dev.ordo.client;

import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One copy of a replicated {@link StateMachine}. A thread of its own applies every record of a log, once and in order,
 * whoever wrote it. It is thread-safe.
 *
 * <pre>{@code
 * Balance balance = new Balance(1000);
 * try (Replica<Long> replica = Replica.start(topic, balance)) {
 *     long after = replica.submit(Event.of("add 100")).join();
 *     Replica.Saved<Long> saved = replica.save(balance::amount);
 * }
 * }</pre>
 *
 * @param <R> the result of a command
 */
public final class Replica<R> implements AutoCloseable {
    /**
     * A state, and the place in the log that it belongs to. Store both in one write.
     *
     * @param <S> the form in which the state is kept
     * @param state what the commands before the cursor have made
     * @param cursor where to {@linkplain #resume resume}
     */
    public record Saved<S>(S state, String cursor) {}

    private final Topic log;
    private final StateMachine<R> machine;
    private final Submissions<R> submissions;
    private final Thread applier = new Thread(this::follow, "ordo-replica");
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();

    /** Guards the machine's state, the reader's position and the reason for a stop, so that they always match. */
    private final Object lock = new Object();

    private final Reader reader;
    private final Iterator<Entry> commands;
    private boolean halfApplied;
    private @Nullable Throwable whyStopped;

    private Replica(Topic log, From from, StateMachine<R> machine) {
        this.log = log;
        this.machine = machine;
        log.tail(); // Refuses a whole sharded topic, which has no order to agree on.
        reader = log.read(from);
        commands = reader.iterator();
        submissions = new Submissions<>(log.producer(), applier);
        applier.setDaemon(true);
    }

    /**
     * Starts from the log's very first record, with a machine in its initial state.
     *
     * @param log a global topic, or one shard of a sharded topic
     * @throws OffsetTrimmed if that record is gone: {@link #resume} from a saved state instead
     */
    public static <R> Replica<R> start(Topic log, StateMachine<R> machine) {
        return new Replica<>(log, From.offset(0), machine).started();
    }

    /**
     * Goes on from a state that any replica of the log has {@linkplain #save saved}, which the machine must hold.
     *
     * @throws OffsetTrimmed if commands after the cursor are gone
     * @throws TopicRecreated if the state is that of an earlier topic of this name
     */
    public static <R> Replica<R> resume(Topic log, String cursor, StateMachine<R> machine) {
        return new Replica<>(log, From.cursor(cursor), machine).started();
    }

    /**
     * Appends a command, with one more header by which the replica knows it again. Commands keep the order in which they
     * were submitted, so after one has failed for good no more are taken. It blocks while 10,000 await their results.
     *
     * @return completes with the result once this replica has applied the command. Callbacks run on the replica's
     *     thread, and must not wait for another command. After {@link OutcomeUnknown}, the command may yet be applied
     * @throws IllegalStateException if the replica has stopped
     */
    public CompletableFuture<R> submit(Event command) {
        return submissions.submit(command);
    }

    /**
     * Waits until every command that was acknowledged or applied anywhere before this call is applied here. A {@link
     * #read} that follows is linearizable.
     *
     * @throws IllegalStateException if the replica stops short of that
     */
    public void catchUp() {
        requireOtherThread("catch up");
        long tail = log.tail().nextOffset();
        synchronized (lock) {
            while (halfApplied || reader.nextOffset() < tail) {
                if (whyStopped != null) {
                    throw Submissions.stopped(whyStopped);
                }
                try {
                    lock.wait();
                } catch (InterruptedException e) {
                    throw OrdoException.of(Failures.interrupted());
                }
            }
        }
    }

    /**
     * Looks at the machine's state between two commands, also once the replica has stopped. It may lag behind the log.
     *
     * @throws IllegalStateException if a command threw, and so may have left the state half changed
     */
    public <T> T read(Supplier<T> query) {
        synchronized (lock) {
            if (halfApplied) {
                throw new IllegalStateException("a command threw, so this replica's state is unsound", whyStopped);
            }
            return query.get();
        }
    }

    /** Does what {@link #read} does, for a copy of the whole state, and pairs that with its place in the log. */
    public <S> Saved<S> save(Supplier<S> copy) {
        return read(() -> new Saved<>(copy.get(), reader.cursor()));
    }

    /**
     * Completes when the replica or its client is closed. It fails with what the machine threw, with {@link
     * OffsetTrimmed} if a trim overtook the replica, or with {@link Unavailable} if the cluster stayed away for the
     * client's deadline.
     */
    public CompletableFuture<Void> stopped() {
        return stopped.copy();
    }

    /**
     * Waits for the results of the commands that were submitted, and stops. Closing again does nothing.
     *
     * @throws OrdoException if one of them could not be written
     */
    @Override
    public void close() {
        requireOtherThread("close it");
        try {
            submissions.close();
        } finally {
            reader.close();
            stopped.exceptionally(failure -> null).join();
        }
    }

    private Replica<R> started() {
        applier.start();
        return this;
    }

    private void follow() {
        try (reader) {
            while (commands.hasNext()) {
                applyNext();
            }
        } catch (Throwable e) {
            stop(e);
            stopped.completeExceptionally(e);
            return;
        }
        stop(new IllegalStateException("it was closed"));
        stopped.complete(null);
    }

    private void applyNext() {
        Entry command;
        R result;
        synchronized (lock) {
            command = commands.next();
            try {
                result = machine.apply(command);
            } catch (Throwable e) {
                halfApplied = true;
                whyStopped = e;
                throw e;
            }
            lock.notifyAll();
        }
        submissions.applied(command, result);
    }

    private void stop(Throwable cause) {
        synchronized (lock) {
            whyStopped = cause;
            lock.notifyAll();
        }
        submissions.abandon(cause);
    }

    /** Turns what would be a deadlock into an error. */
    private void requireOtherThread(String action) {
        if (Thread.currentThread().equals(applier)) {
            throw new IllegalStateException(
                    "a replica's own thread cannot %s: it would wait for itself; use an ...Async stage"
                            .formatted(action));
        }
    }
}
