package dev.ordo.ops.faults.client;

import dev.ordo.client.OrdoException;
import dev.ordo.client.Tail;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.History;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Result;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Makes one kind of call over and over, until it is told to stop. */
abstract class Client {
    /**
     * What every client has. The random numbers are its own.
     *
     * @param hasty whether its SDK gives up so soon that a slow machine is cause enough
     */
    record Seat(String name, History history, SplittableRandom random, boolean hasty) {}

    /** Marks a problem that a client made up, for a connection that broke or for a lease that it let run out. */
    private static final String SELF_MADE = "self_made";

    private static final int BACKOFF_MILLIS = 100;

    final String name;
    final History history;
    final SplittableRandom random;
    private final boolean hasty;
    private final Thread thread;
    private volatile boolean stopping;
    private volatile Problem lastProblem;

    Client(Seat seat) {
        name = seat.name();
        history = seat.history();
        random = seat.random();
        hasty = seat.hasty();
        thread = new Thread(this::run, name);
        thread.setDaemon(true);
    }

    /** Passing trouble that no broker has reported as such. */
    static Problem selfMade(String detail) {
        return Problem.of(ErrorCode.UNAVAILABLE, detail).with(SELF_MADE, true);
    }

    abstract void step() throws IOException, InterruptedException;

    /** Runs after the last step. */
    void finish() {}

    /** Whether it still has records to read, once nothing more is written. */
    boolean isBehind() {
        return false;
    }

    final void start() {
        thread.start();
    }

    /** Lets the call in hand finish. */
    final void stop() {
        stopping = true;
    }

    final void abort() {
        stop();
        thread.interrupt();
    }

    final boolean isStopping() {
        return stopping;
    }

    final boolean isRunning() {
        return thread.isAlive();
    }

    final <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    final void backOff() throws InterruptedException {
        Thread.sleep(BACKOFF_MILLIS);
    }

    /** An offset that the log has had, and that may or may not have been trimmed. */
    final long nearTheStart(Log log) {
        long near = history.provenStart(log) + random.nextInt(-200, 200);
        return Math.max(0, Math.min(near, history.provenLength(log)));
    }

    /** Gets a tail into the history. */
    final Tail tail(Api api, Log log) throws InterruptedException {
        long start = history.now();
        Tail tail = api.tail(log);
        history.add(new Operation.Tail(
                name, log, start, history.now(), tail.startOffset(), tail.nextOffset(), tail.epoch()));
        return tail;
    }

    /** Whether a refusal as fenced had a cause is for the checks to say. */
    final Result resultOf(ProblemException failure) {
        Result result = Result.of(failure.problem());
        if (result != Result.FENCED) {
            met(failure.problem());
        }
        return result;
    }

    /** Faults excuse only trouble that may pass. They never excuse "no such topic", or a reader's offset being refused. */
    final void met(Problem problem) {
        lastProblem = problem;
        if (!problem.code().retriable()) {
            boolean stale =
                    problem.code() == ErrorCode.TOPIC_NOT_FOUND || problem.code() == ErrorCode.OFFSET_BEYOND_TAIL;
            history.report(stale ? Anomaly.Kind.STALE_TAIL : Anomaly.Kind.UNEXPECTED_ANSWER, name + " got " + problem);
        } else if (!hasty && !problem.fields().containsKey(SELF_MADE)) {
            history.setback(name, problem);
        }
    }

    /** For the report of a client that is stuck. */
    final String whereabouts() {
        List<StackTraceElement> frames = Stream.of(thread.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.ordo"))
                .limit(4)
                .toList();
        return "%s (in %s, last met %s)".formatted(name, frames, lastProblem);
    }

    private void run() {
        try {
            while (!stopping) {
                if (!tryStep()) {
                    backOff();
                }
            }
            finish();
        } catch (InterruptedException aborted) {
            // The run has failed or was interrupted, and calls in hand stay unknown.
        }
    }

    private boolean tryStep() throws InterruptedException {
        try {
            step();
            return true;
        } catch (OrdoException e) {
            met(e.problem());
        } catch (ProblemException e) {
            met(e.problem());
        } catch (IOException broken) {
            // What faults do to connections.
        } catch (RuntimeException e) {
            if (!stopping) {
                history.report(
                        Anomaly.Kind.UNEXPECTED_ANSWER,
                        name + " failed with " + e + " in " + List.of(e.getStackTrace()));
            }
        }
        return false;
    }
}
