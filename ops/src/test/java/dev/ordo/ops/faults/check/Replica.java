package dev.ordo.ops.faults.check;

import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Run;
import java.util.Comparator;
import java.util.List;

/** The records that one broker holds of one log, in the order that it stores them. */
public record Replica(int broker, Log log, long startOffset, List<Run> runs) {
    /** An empty one if there is none. */
    static Replica longest(Log log, List<Replica> replicas) {
        return replicas.stream()
                .max(Comparator.comparingLong(Replica::length))
                .orElse(new Replica(0, log, 0, List.of()));
    }

    long length() {
        return runs.isEmpty() ? startOffset : runs.get(runs.size() - 1).nextOffset();
    }

    @Override
    public String toString() {
        return log + " on broker " + broker;
    }
}
