package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.ALTERED;
import static dev.ordo.ops.faults.history.Anomaly.Kind.BAD_TIMESTAMP;
import static dev.ordo.ops.faults.history.Anomaly.Kind.DUPLICATE;
import static dev.ordo.ops.faults.history.Anomaly.Kind.GAP;
import static dev.ordo.ops.faults.history.Anomaly.Kind.NEVER_SENT;
import static dev.ordo.ops.faults.history.Anomaly.Kind.REPLICAS_DIFFER;
import static dev.ordo.ops.faults.history.Anomaly.Kind.STARTS_DIFFER;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TWO_AT_ONE_OFFSET;

import dev.ordo.ops.faults.history.Content;
import dev.ordo.ops.faults.history.Operation.Append;
import dev.ordo.ops.faults.history.Run;
import java.util.BitSet;

/** Checks of what the replicas hold. */
final class StoredRecords {
    private StoredRecords() {}

    static void areDenseAndInTimeOrder(Evidence evidence) {
        for (Replica replica : evidence.replicas()) {
            Run before = new Run(replica.startOffset(), 0, 0, Long.MIN_VALUE);
            for (Run run : replica.runs()) {
                if (run.offset() != before.nextOffset()) {
                    evidence.found(
                            run.offset() > before.nextOffset() ? GAP : TWO_AT_ONE_OFFSET,
                            "%s has offset %d where %d is due",
                            replica,
                            run.offset(),
                            before.nextOffset());
                }
                if (run.timestamp() < before.timestamp()) {
                    evidence.found(BAD_TIMESTAMP, "%s has %s after %s", replica, run, before);
                }
                before = run;
            }
        }
    }

    static void areTheSameOnEveryReplica(Evidence evidence) {
        FinalLog truth = evidence.truth();
        for (Replica replica : evidence.replicas()) {
            if (replica.startOffset() != truth.startOffset()) {
                evidence.found(
                        STARTS_DIFFER,
                        "%s starts at %d and the longest at %d",
                        replica,
                        replica.startOffset(),
                        truth.startOffset());
            } else if (!replica.runs().equals(truth.runs())) {
                int same = 0;
                int common = Math.min(replica.runs().size(), truth.runs().size());
                while (same < common
                        && replica.runs().get(same).equals(truth.runs().get(same))) {
                    same++;
                }
                evidence.found(
                        REPLICAS_DIFFER,
                        "%s ends at %d and the longest at %d; they part at %s against %s",
                        replica,
                        replica.length(),
                        truth.length(),
                        replica.runs().stream().skip(same).findFirst(),
                        truth.runs().stream().skip(same).findFirst());
            }
        }
    }

    static void wereSentAndAppearOnce(Evidence evidence) {
        BitSet sent = new BitSet();
        evidence.all(Append.class).forEach(append -> sent.set(append.firstId(), append.nextId()));
        FinalLog truth = evidence.truth();
        for (int offset = 0; offset < truth.length(); offset++) {
            int id = truth.idAt(offset);
            if (id == Content.ALTERED) {
                evidence.found(ALTERED, "the record stored at %d is not as it was sent", offset);
            } else if (id >= 0 && !sent.get(id)) {
                evidence.found(NEVER_SENT, "id %d is at %d, and nobody sent it there", id, offset);
            } else if (id >= 0 && truth.offsetOf(id) != offset) {
                evidence.found(DUPLICATE, "id %d is at %d and at %d", id, truth.offsetOf(id), offset);
            }
        }
    }
}
