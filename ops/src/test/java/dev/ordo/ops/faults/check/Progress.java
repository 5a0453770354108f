package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.NO_PROGRESS;
import static java.util.stream.Collectors.toCollection;

import dev.ordo.ops.faults.history.Anomalies;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** A cluster that does nothing breaks no other promise. After healing, each log must grow and each client be served. */
final class Progress {
    private Progress() {}

    static void resumed(List<Operation> operations, long healed, Anomalies anomalies) {
        Set<Log> logs = new LinkedHashSet<>(Log.ALL);
        Set<String> clients = operations.stream().map(Operation::client).collect(toCollection(TreeSet::new));
        for (Operation operation : operations) {
            if (operation.start() > healed && operation.served()) {
                clients.remove(operation.client());
                if (operation instanceof Operation.Append append && append.grewTheLog()) {
                    logs.remove(operation.log());
                }
            }
        }
        logs.forEach(log -> anomalies.add(NO_PROGRESS, () -> log + " acknowledged nothing after " + healed));
        clients.forEach(client -> anomalies.add(NO_PROGRESS, () -> client + " was not served after " + healed));
    }
}
