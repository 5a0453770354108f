package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.check.FinalLog.ABSENT;
import static dev.ordo.ops.faults.history.Anomaly.Kind.INTERLEAVED_BATCH;
import static dev.ordo.ops.faults.history.Anomaly.Kind.LOST;
import static dev.ordo.ops.faults.history.Anomaly.Kind.NOT_WRITTEN_APPEARS;
import static dev.ordo.ops.faults.history.Anomaly.Kind.PRODUCER_ORDER;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TORN_BATCH;
import static dev.ordo.ops.faults.history.Anomaly.Kind.WRONG_OFFSET;

import dev.ordo.ops.faults.history.Operation.Append;
import dev.ordo.ops.faults.history.Verdict;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Checks of what writers were promised. */
final class Appends {
    private Appends() {}

    static void wereAnsweredTruthfully(Evidence evidence) {
        for (Append append : evidence.all(Append.class)) {
            for (Verdict verdict : append.verdicts()) {
                for (int id = verdict.id(); id < verdict.nextId(); id++) {
                    int offset = evidence.truth().offsetOf(id);
                    if (verdict.acknowledged() && offset == ABSENT) {
                        evidence.found(LOST, "id %d is not in the log, after %s", id, append);
                        break;
                    } else if (verdict.acknowledged() && offset != verdict.offset() + id - verdict.id()) {
                        evidence.found(WRONG_OFFSET, "id %d is at %d, after %s", id, offset, append);
                        break;
                    } else if (verdict.offset() == Verdict.NOT_WRITTEN && offset != ABSENT) {
                        evidence.found(NOT_WRITTEN_APPEARS, "id %d is at %d, after %s", id, offset, append);
                        break;
                    }
                }
            }
        }
    }

    static void areAtomic(Evidence evidence) {
        for (Append append : evidence.all(Append.class)) {
            if (append.producer() == Append.ATOMIC) {
                int[] offsets = IntStream.range(append.firstId(), append.nextId())
                        .map(evidence.truth()::offsetOf)
                        .filter(offset -> offset != ABSENT)
                        .toArray();
                if (offsets.length > 0 && offsets.length < append.nextId() - append.firstId()) {
                    evidence.found(TORN_BATCH, "the log has only %d records of %s", offsets.length, append);
                } else if (IntStream.range(0, offsets.length).anyMatch(i -> offsets[i] != offsets[0] + i)) {
                    evidence.found(INTERLEAVED_BATCH, "%s is not in one piece from %d on", append, offsets[0]);
                }
            }
        }
    }

    /** What the log has of a producer's records must be the first ones that it sent, in their order. */
    static void keepEachProducersOrder(Evidence evidence) {
        List<Append> pipelined = evidence.all(Append.class).stream()
                .filter(append -> append.producer() != Append.ATOMIC)
                .sorted(Comparator.comparingInt(Append::firstId))
                .toList();
        Map<Integer, Integer> lastOffsets = new HashMap<>();
        for (Append append : pipelined) {
            int before = lastOffsets.getOrDefault(append.producer(), -1);
            for (int id = append.firstId(); id < append.nextId(); id++) {
                int offset = evidence.truth().offsetOf(id);
                if (offset != ABSENT && before == ABSENT) {
                    evidence.found(PRODUCER_ORDER, "id %d of %s is there without the one before", id, append);
                } else if (offset != ABSENT && offset < before) {
                    evidence.found(PRODUCER_ORDER, "id %d of %s is at %d, before %d", id, append, offset, before);
                }
                before = offset;
            }
            lastOffsets.put(append.producer(), before);
        }
    }
}
