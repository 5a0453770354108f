package dev.ordo.client;

import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The writes that wait to go to one log: where senders hand over to the event loop. Only the newest can be unsealed.
 * Whoever adds records to that one holds this queue's monitor.
 */
final class WriteQueue {
    private final Streams streams;
    private final LogWriter writer;
    private final Deque<Write<?>> waiting = new ArrayDeque<>();

    /** Whether the writer has nothing to come back for, and must be woken. Otherwise a sender need not touch the loop. */
    private boolean writerAsleep = true;

    private @Nullable Problem failure;

    WriteQueue(Streams streams, LogId log, Turns turns) {
        this.streams = streams;
        this.writer = new LogWriter(streams, log, this, turns);
    }

    /** Adds a write, and seals the one before it. If the log has failed, so does the write. */
    synchronized void submit(Write<?> write) {
        if (failure != null) {
            write.seal();
            write.fail(failure, Outcome.NOT_WRITTEN);
            return;
        }
        Write<?> previous = waiting.peekLast();
        if (previous != null) {
            previous.seal();
        }
        waiting.add(write);
        if (writerAsleep || previous != null || write.isSealed()) {
            writerAsleep = false;
            streams.execute(writer::advance);
        }
    }

    synchronized boolean hasFailed() {
        return failure != null;
    }

    /** Seals it too. */
    synchronized void removeOldest() {
        waiting.remove().seal();
    }

    synchronized @Nullable Write<?> peek() {
        return waiting.peek();
    }

    synchronized List<Write<?>> removeOverdue() {
        List<Write<?>> overdue =
                waiting.stream().filter(write -> write.deadline().hasPassed()).toList();
        waiting.removeAll(overdue);
        return overdue;
    }

    /** Returns whether the queue is empty, in which case the next write will wake the writer. */
    synchronized boolean sleepIfEmpty() {
        writerAsleep = waiting.isEmpty();
        return writerAsleep;
    }

    /** Refuses all later writes, and returns those that were waiting. */
    synchronized List<Write<?>> fail(Problem problem) {
        failure = problem;
        List<Write<?>> unsent = List.copyOf(waiting);
        unsent.forEach(Write::seal);
        waiting.clear();
        return unsent;
    }
}
