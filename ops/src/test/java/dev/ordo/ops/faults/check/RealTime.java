package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.REAL_TIME_INVERSION;
import static dev.ordo.ops.faults.history.Anomaly.Kind.STALE_TAIL;

import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Operation.Append;
import dev.ordo.ops.faults.history.Operation.Read;
import dev.ordo.ops.faults.history.Operation.Tail;
import java.util.stream.IntStream;

/** Once any client has learnt that the log has some length, no call that begins later may act as if it were shorter. */
final class RealTime {
    private RealTime() {}

    static void isRespected(Evidence evidence) {
        HighWater length = evidence.provenLength();
        for (Append append : evidence.firstAttempts()) {
            HighWater.Mark proof = length.markAt(append.start());
            IntStream.range(append.firstId(), append.nextId())
                    .map(evidence.truth()::offsetOf)
                    .filter(offset -> offset != FinalLog.ABSENT && offset < proof.level())
                    .findFirst()
                    .ifPresent(offset -> evidence.found(
                            REAL_TIME_INVERSION, "%s is at %d, after %s", append, offset, proof.operation()));
        }
        for (Operation operation : evidence.operations()) {
            HighWater.Mark proof = length.markAt(operation.start());
            if (claimedEnd(operation) < proof.level()) {
                evidence.found(STALE_TAIL, "%s, after %s", operation, proof.operation());
            }
        }
    }

    /** Where the answer says that the log ends, if it says so. */
    private static long claimedEnd(Operation operation) {
        if (operation instanceof Read read && read.freshness() == Read.Freshness.CAUGHT_UP) {
            // An empty page of the last records says that the log is empty, or trimmed to its end.
            boolean mayBeTrimmed = read.next() == Read.ANYWHERE && read.log().shrinks();
            return mayBeTrimmed ? Long.MAX_VALUE : Math.max(read.next(), 0);
        }
        return operation instanceof Tail tail ? tail.nextOffset() : Long.MAX_VALUE;
    }
}
