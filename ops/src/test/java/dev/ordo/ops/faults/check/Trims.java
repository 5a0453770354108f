package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.check.FinalLog.FORGOTTEN;
import static dev.ordo.ops.faults.history.Anomaly.Kind.FALSE_REFUSAL;
import static dev.ordo.ops.faults.history.Anomaly.Kind.START_GOES_BACK;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TRIMMED_SERVED;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TRIMMED_UNASKED;

import dev.ordo.ops.faults.history.Content;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Operation.Earliest;
import dev.ordo.ops.faults.history.Operation.Read;
import dev.ordo.ops.faults.history.Operation.Tail;
import dev.ordo.ops.faults.history.Operation.Trim;
import java.util.function.LongUnaryOperator;

/** Checks of where a log starts. */
final class Trims {
    /** The most that a log stores for a record besides its value, when that has a batch and an excerpt to itself. */
    private static final int MOST_OVERHEAD = 160;

    private Trims() {}

    static void takeOnlyWhatWasAsked(Evidence evidence) {
        LongUnaryOperator furthest = evidence.log().equals(Log.CAPPED)
                ? furthestRetention(evidence)
                : HighWater.possible(
                        evidence.all(Trim.class), trim -> trim.result().mayBeDone() ? trim.before() : 0)::at;
        for (Operation operation : evidence.operations()) {
            long allowed = operation.provenStart() > 0 ? furthest.applyAsLong(operation.end()) : 0;
            if (operation.provenStart() > allowed) {
                evidence.found(TRIMMED_UNASKED, "only the records before %d could be gone by %s", allowed, operation);
            } else if (operation instanceof Earliest told && told.refused() >= told.startOffset()) {
                evidence.found(FALSE_REFUSAL, "the log still had the offset that was refused in %s", told);
            }
        }
        long start = evidence.truth().startOffset();
        long allowed = furthest.applyAsLong(Long.MAX_VALUE);
        if (start > allowed) {
            evidence.found(TRIMMED_UNASKED, "it starts at %d, and only the records before %d could go", start, allowed);
        }
    }

    /** For a time, the highest start offset at which the log can still have held as many bytes as its limit. */
    private static LongUnaryOperator furthestRetention(Evidence evidence) {
        FinalLog truth = evidence.truth();
        int[] furthestByLength = new int[truth.length() + 1];
        int[] bytes = new int[truth.length()];
        long kept = 0;
        int start = 0;
        for (int offset = 0; offset < bytes.length; offset++) {
            int id = truth.idAt(offset);
            bytes[offset] = MOST_OVERHEAD
                    + (id < 0
                            ? Content.LONGEST
                            : Content.value(evidence.log(), id).length());
            for (kept += bytes[offset]; kept - bytes[start] >= Log.CAP_BYTES; start++) {
                kept -= bytes[start];
            }
            furthestByLength[offset + 1] = start;
        }
        // Nothing tells when a forgotten record was sent, so the log may already have had those that come next.
        for (int offset = bytes.length - 1; offset >= 0; offset--) {
            if (truth.idAt(offset) == FORGOTTEN) {
                furthestByLength[offset] = furthestByLength[offset + 1];
            }
        }
        HighWater length = evidence.possibleLength();
        return time -> furthestByLength[(int) length.at(time)];
    }

    static void areNeverUndone(Evidence evidence) {
        HighWater start = HighWater.proven(evidence.operations(), Operation::provenStart);
        for (Operation operation : evidence.operations()) {
            HighWater.Mark proof = start.markAt(operation.start());
            if (claimedStart(operation) < Math.max(proof.level(), operation.provenStart())) {
                evidence.found(START_GOES_BACK, "%s, after %s", operation, proof.operation());
            } else if (operation instanceof Read read
                    && read.freshness() != Read.Freshness.READ_AHEAD
                    && read.runs().stream().anyMatch(run -> run.offset() < proof.level())) {
                evidence.found(TRIMMED_SERVED, "%s, after %s", read, proof.operation());
            }
        }
        HighWater.Mark last = start.markAt(Long.MAX_VALUE);
        if (evidence.truth().startOffset() < last.level()) {
            evidence.found(
                    START_GOES_BACK,
                    "it starts at %d, after %s",
                    evidence.truth().startOffset(),
                    last.operation());
        }
    }

    /** Where the answer says that the log starts, if it says so. */
    private static long claimedStart(Operation operation) {
        if (operation instanceof Trim trim && trim.served()) {
            return trim.startOffset();
        }
        return operation instanceof Tail || operation instanceof Earliest ? operation.provenStart() : Long.MAX_VALUE;
    }
}
