package dev.ordo.ops.faults.check;

import dev.ordo.ops.faults.history.Operation;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** Bounds in time on something that only rises from 0: a log's length, its start or its epoch. */
final class HighWater {
    /** The operation that set a level, for the evidence. It is null at level 0. */
    record Mark(long level, Operation operation) {}

    private final NavigableMap<Long, Mark> marks = new TreeMap<>();

    private <T extends Operation> HighWater(List<T> operations, ToLongFunction<T> time, ToLongFunction<T> level) {
        marks.put(Long.MIN_VALUE, new Mark(0, null));
        for (T operation :
                operations.stream().sorted(Comparator.comparingLong(time)).toList()) {
            long reached = level.applyAsLong(operation);
            if (reached > marks.lastEntry().getValue().level()) {
                marks.put(time.applyAsLong(operation), new Mark(reached, operation));
            }
        }
    }

    /** The least that it can be: what the calls that had been answered prove. */
    static <T extends Operation> HighWater proven(List<T> operations, ToLongFunction<T> level) {
        return new HighWater(operations, T::end, level);
    }

    /** The most that it can be: what the calls that had begun may have done. */
    static <T extends Operation> HighWater possible(List<T> operations, ToLongFunction<T> level) {
        // One tick early, since a call that began in the same microsecond may have come first.
        return new HighWater(operations, operation -> operation.start() - 1, level);
    }

    /** As {@link #proven}, with the log's length in the place of time. */
    static <T extends Operation> HighWater byLength(List<T> operations, ToLongFunction<T> level) {
        return new HighWater(operations, T::provenLength, level);
    }

    /** The highest from before this time. */
    Mark markAt(long time) {
        return marks.lowerEntry(time).getValue();
    }

    long at(long time) {
        return markAt(time).level();
    }
}
