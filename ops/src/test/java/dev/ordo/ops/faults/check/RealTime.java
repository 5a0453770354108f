package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.REAL_TIME_INVERSION;
import static dev.ordo.ops.faults.history.Anomaly.Kind.STALE_TAIL;

import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Operation.Append;
import dev.ordo.ops.faults.history.Operation.Read;
import dev.ordo.ops.faults.history.Operation.Tail;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Once any client has learnt that the log has some length, no call that begins later may act as if it were shorter. */
final class RealTime {
    private RealTime() {}

    static void isRespected(Evidence evidence) {
        NavigableMap<Long, Operation> proofs = proofsOfGrowth(evidence);
        for (Operation operation : evidence.operations()) {
            Map.Entry<Long, Operation> earlier = proofs.lowerEntry(operation.start());
            if (earlier != null) {
                check(evidence, operation, earlier.getValue());
            }
        }
    }

    private static void check(Evidence evidence, Operation operation, Operation proof) {
        long length = proof.provenLength();
        if (operation instanceof Append append) {
            IntStream.range(append.firstId(), append.nextId())
                    .map(evidence.truth()::offsetOf)
                    .filter(offset -> offset != FinalLog.ABSENT && offset < length)
                    .findFirst()
                    .ifPresent(offset ->
                            evidence.found(REAL_TIME_INVERSION, "%s is at %d, after %s", append, offset, proof));
        } else if (operation instanceof Tail tail && tail.nextOffset() < length) {
            evidence.found(STALE_TAIL, "%s, after %s", tail, proof);
        } else if (operation instanceof Read read
                && read.caughtUp()
                // An empty page of the last records says that the log is empty.
                && Math.max(read.next(), 0) < length) {
            evidence.found(STALE_TAIL, "%s, after %s", read, proof);
        }
    }

    /** By the time of its answer, each operation that showed the log to be longer than any before it had. */
    private static NavigableMap<Long, Operation> proofsOfGrowth(Evidence evidence) {
        NavigableMap<Long, Operation> proofs = new TreeMap<>();
        long length = 0;
        for (Operation operation : evidence.operations().stream()
                .sorted(Comparator.comparingLong(Operation::end))
                .toList()) {
            if (operation.provenLength() > length) {
                length = operation.provenLength();
                proofs.put(operation.end(), operation);
            }
        }
        return proofs;
    }
}
