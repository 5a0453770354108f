package dev.ordo.ops.faults.client;

import dev.ordo.client.Fence;
import dev.ordo.client.Tail;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Terms;
import dev.ordo.protocol.ProblemException;

/** What a writer can do, over HTTP or through the SDK. Any failure is a {@link ProblemException}. For one thread. */
interface Api {
    /** Gives every item an answer, or else none and throws. With several logs, the keys route the records. */
    void append(Attempt attempt) throws InterruptedException;

    Tail tail(Log log) throws InterruptedException;

    /** Takes {@link Terms#NO_EPOCH} for a fence with no condition. */
    Fence fence(Log log, long ifEpoch) throws InterruptedException;

    /** Returns the log's next offset. */
    long lift(Log log, long ifEpoch) throws InterruptedException;

    /** Returns the log's start offset. */
    long trim(Log log, long before) throws InterruptedException;
}
