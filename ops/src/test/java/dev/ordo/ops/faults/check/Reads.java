package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.check.FinalLog.ABSENT;
import static dev.ordo.ops.faults.history.Anomaly.Kind.ALTERED;
import static dev.ordo.ops.faults.history.Anomaly.Kind.BAD_TIMESTAMP;
import static dev.ordo.ops.faults.history.Anomaly.Kind.READER_GOES_BACK;
import static dev.ordo.ops.faults.history.Anomaly.Kind.READER_MOVED;
import static dev.ordo.ops.faults.history.Anomaly.Kind.READER_SKIPS;
import static dev.ordo.ops.faults.history.Anomaly.Kind.READ_THEN_GONE;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TWO_AT_ONE_OFFSET;
import static dev.ordo.ops.faults.history.Anomaly.Kind.UNSEEN;

import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.Content;
import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Operation.Append;
import dev.ordo.ops.faults.history.Operation.Read;
import dev.ordo.ops.faults.history.Run;
import dev.ordo.ops.faults.history.Verdict;
import java.util.BitSet;

/** Checks of what readers were given. */
final class Reads {
    private Reads() {}

    static void goOnWhereTheyLeftOff(Evidence evidence) {
        for (Read read : evidence.all(Read.class)) {
            long due = read.from();
            for (Run run : read.runs()) {
                if (due != Read.ANYWHERE && run.offset() != due) {
                    Anomaly.Kind onward = due < evidence.truth().startOffset() ? READER_MOVED : READER_SKIPS;
                    evidence.found(
                            run.offset() > due ? onward : READER_GOES_BACK,
                            "%s got %s at %d, where offset %d was due",
                            read.client(),
                            run,
                            read.end(),
                            due);
                }
                due = run.nextOffset();
            }
        }
    }

    static void agreeWithTheLog(Evidence evidence) {
        for (Read read : evidence.all(Read.class)) {
            read.runs().forEach(run -> compare(evidence, read, run));
        }
        for (Operation operation : evidence.operations()) {
            // Of a page or an append, other checks name the record that is gone.
            boolean namesRecords = operation instanceof Read || operation instanceof Append;
            if (!namesRecords && operation.provenLength() > evidence.truth().length()) {
                evidence.found(
                        READ_THEN_GONE,
                        "the log ends at %d, after %s",
                        evidence.truth().length(),
                        operation);
            }
        }
    }

    private static void compare(Evidence evidence, Read read, Run run) {
        FinalLog truth = evidence.truth();
        String seen = "%s read %s at %d";
        if (run.id() == Content.ALTERED) {
            evidence.found(ALTERED, seen, read.client(), run, read.end());
            return;
        }
        for (int i = 0; i < run.count(); i++) {
            long offset = run.offset() + i;
            int id = run.id() + i;
            int stored = truth.idAt(offset);
            if (stored == id && truth.timestampAt(offset) != run.timestamp()) {
                evidence.found(BAD_TIMESTAMP, seen + ", and the log has another time", read.client(), run, read.end());
                return;
            }
            if (stored != id) {
                if (stored != ABSENT) {
                    evidence.found(
                            TWO_AT_ONE_OFFSET,
                            seen + ", but %d holds id %d",
                            read.client(),
                            run,
                            read.end(),
                            offset,
                            stored);
                }
                if (stored == ABSENT || truth.offsetOf(id) == ABSENT) {
                    evidence.found(READ_THEN_GONE, seen + ", and id %d is gone", read.client(), run, read.end(), id);
                }
                return;
            }
        }
    }

    /** Following readers go to the very end before a run stops, so only a trim can keep a record from them. */
    static void coverAllThatWasAcknowledged(Evidence evidence) {
        BitSet seen = new BitSet();
        for (Read read : evidence.all(Read.class)) {
            read.runs().stream()
                    .filter(run -> evidence.truth().offsetOf(run.id()) != ABSENT)
                    .forEach(run -> seen.set(run.id(), run.id() + run.count()));
        }
        for (Append append : evidence.all(Append.class)) {
            for (Verdict verdict : append.verdicts()) {
                if (verdict.offset() >= evidence.truth().startOffset()
                        && seen.get(verdict.id(), verdict.nextId()).cardinality() < verdict.count()) {
                    evidence.found(UNSEEN, "no reader saw all of %s", append);
                }
            }
        }
    }
}
