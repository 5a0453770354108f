package dev.ordo.ops.faults.check;

import dev.ordo.ops.faults.history.Anomalies;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Operation.Append;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * All that is known of one log, and where a check puts what it finds.
 *
 * @param truth the longest replica, which the others and the operations are held against
 */
record Evidence(Log log, List<Operation> operations, List<Replica> replicas, FinalLog truth, Anomalies anomalies) {
    <T extends Operation> List<T> all(Class<T> type) {
        return operations.stream().filter(type::isInstance).map(type::cast).toList();
    }

    HighWater provenLength() {
        return HighWater.proven(operations, Operation::provenLength);
    }

    /** Up to the last record that had been sent. */
    HighWater possibleLength() {
        return HighWater.possible(
                all(Append.class), append -> truth.lengthWithAnyOf(append.firstId(), append.nextId()));
    }

    /** Where the log has the append's first record, or {@link FinalLog#ABSENT}. */
    int offsetOf(Append append) {
        return truth.offsetOf(append.firstId());
    }

    /** For each append with a key, only the first attempt that may have written it. The operations are in order. */
    List<Append> firstAttempts() {
        Set<Integer> tried = new HashSet<>();
        return all(Append.class).stream()
                .filter(append -> !append.terms().hasKey() || (append.mayBeWritten() && tried.add(append.firstId())))
                .toList();
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    void found(Anomaly.Kind kind, String format, Object... arguments) {
        anomalies.add(kind, () -> log + ": " + String.format(format, arguments));
    }
}
