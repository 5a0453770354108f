package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.check.FinalLog.ABSENT;
import static dev.ordo.ops.faults.history.Anomaly.Kind.FALSE_REFUSAL;
import static dev.ordo.ops.faults.history.Anomaly.Kind.KEY_REUSED;
import static dev.ordo.ops.faults.history.Anomaly.Kind.WRONG_DUPLICATE_FLAG;

import dev.ordo.ops.faults.history.Operation.Append;
import dev.ordo.ops.faults.history.Remark;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Checks of idempotency keys. That a repeat is not written again, and gets the first offsets, follows from the checks of
 * all appends, since its attempts share their ids.
 */
final class Keys {
    private Keys() {}

    static void standForOneAppend(Evidence evidence) {
        Map<Integer, Append> written = new HashMap<>();
        for (Append append : evidence.firstAttempts()) {
            if (append.terms().hasKey() && evidence.offsetOf(append) != ABSENT) {
                Append other = written.putIfAbsent(append.terms().key(), append);
                if (other != null) {
                    evidence.found(KEY_REUSED, "the log has both %s and %s", other, append);
                }
            }
        }
        for (Append append : evidence.all(Append.class)) {
            Append owner = written.get(append.terms().key());
            if (append.remark() == Remark.KEY_REUSED && (owner == null || owner.firstId() == append.firstId())) {
                evidence.found(FALSE_REFUSAL, "no other records have the key of %s", append);
            }
        }
    }

    /** Once the records are in the log, a repeat is told so, whatever has become of its condition or its epoch. */
    static void areRecognised(Evidence evidence) {
        HighWater length = evidence.provenLength();
        Set<Integer> tried = new HashSet<>();
        for (Append append : evidence.all(Append.class)) {
            boolean repeat = tried.contains(append.firstId());
            int offset = evidence.offsetOf(append);
            boolean wasThere =
                    repeat && offset != ABSENT && offset < Math.max(length.at(append.start()), append.toldLength());
            if (wasThere && append.remark().isRefusal()) {
                evidence.found(FALSE_REFUSAL, "%s was already at %d", append, offset);
            } else if (wasThere && append.remark() == Remark.FIRST) {
                evidence.found(WRONG_DUPLICATE_FLAG, "%s was already at %d", append, offset);
            } else if (!repeat && append.remark() == Remark.DUPLICATE) {
                evidence.found(WRONG_DUPLICATE_FLAG, "no earlier attempt can have written %s", append);
            }
            if (append.terms().hasKey() && append.mayBeWritten()) {
                tried.add(append.firstId());
            }
        }
    }
}
