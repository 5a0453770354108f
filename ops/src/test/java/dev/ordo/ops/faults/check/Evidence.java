package dev.ordo.ops.faults.check;

import dev.ordo.ops.faults.history.Anomalies;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import java.util.List;

/**
 * All that is known of one log, and where a check puts what it finds.
 *
 * @param truth the longest replica, which the others and the operations are held against
 */
record Evidence(Log log, List<Operation> operations, List<Replica> replicas, FinalLog truth, Anomalies anomalies) {
    <T extends Operation> List<T> all(Class<T> type) {
        return operations.stream().filter(type::isInstance).map(type::cast).toList();
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    void found(Anomaly.Kind kind, String format, Object... arguments) {
        anomalies.add(kind, () -> log + ": " + String.format(format, arguments));
    }
}
