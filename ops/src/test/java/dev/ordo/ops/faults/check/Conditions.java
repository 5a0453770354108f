package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.check.FinalLog.ABSENT;
import static dev.ordo.ops.faults.history.Anomaly.Kind.CONDITION_IGNORED;
import static dev.ordo.ops.faults.history.Anomaly.Kind.FALSE_REFUSAL;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TWO_WINNERS;

import dev.ordo.ops.faults.history.Operation.Append;
import dev.ordo.ops.faults.history.Remark;
import java.util.HashMap;
import java.util.Map;

/** Checks of {@code if.next_offset}. */
final class Conditions {
    private Conditions() {}

    /** An append has won if it is in the log, or was told that it is. */
    static void holdForTheirWinner(Evidence evidence) {
        Map<Long, Append> winners = new HashMap<>();
        for (Append append : evidence.all(Append.class)) {
            int offset = evidence.offsetOf(append);
            if (append.terms().hasNextOffset() && (offset != ABSENT || append.acknowledged())) {
                Append rival = winners.computeIfAbsent(append.terms().nextOffset(), unused -> append);
                if (rival.firstId() != append.firstId()) {
                    evidence.found(TWO_WINNERS, "%s and %s", rival, append);
                }
                if (offset != ABSENT && offset != append.terms().nextOffset()) {
                    evidence.found(CONDITION_IGNORED, "%s is at %d", append, offset);
                }
            }
        }
    }

    /** The log must have had the length that a refusal names at some moment of the call. */
    static void refuseOnlyWithCause(Evidence evidence) {
        HighWater proven = evidence.provenLength();
        HighWater possible = evidence.possibleLength();
        for (Append append : evidence.all(Append.class)) {
            if (append.remark() == Remark.OFFSET_MISMATCH) {
                long told = append.toldLength();
                long least = proven.at(append.start());
                long most = possible.at(append.end());
                if (!append.terms().hasNextOffset() || told == append.terms().nextOffset()) {
                    evidence.found(FALSE_REFUSAL, "no condition failed in %s", append);
                } else if (told < least || told > most) {
                    evidence.found(FALSE_REFUSAL, "the log had from %d to %d records during %s", least, most, append);
                }
            }
        }
    }
}
