package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.check.FinalLog.ABSENT;
import static dev.ordo.ops.faults.check.FinalLog.FORGOTTEN;
import static dev.ordo.ops.faults.history.Anomaly.Kind.INTERLEAVED_BATCH;
import static dev.ordo.ops.faults.history.Anomaly.Kind.LOST;
import static dev.ordo.ops.faults.history.Anomaly.Kind.NOT_WRITTEN_APPEARS;
import static dev.ordo.ops.faults.history.Anomaly.Kind.PRODUCER_ORDER;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TORN_BATCH;
import static dev.ordo.ops.faults.history.Anomaly.Kind.WRONG_OFFSET;
import static java.util.stream.Collectors.toSet;

import dev.ordo.ops.faults.history.Operation.Append;
import dev.ordo.ops.faults.history.Verdict;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Checks of what writers were promised. */
final class Appends {
    private Appends() {}

    /** A refusal speaks for one attempt. Another with the same key may write the records. */
    static void wereAnsweredTruthfully(Evidence evidence) {
        Set<Integer> writtenByAnAttempt = evidence.firstAttempts().stream()
                .filter(append -> append.terms().hasKey())
                .map(Append::firstId)
                .collect(toSet());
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
                    } else if (verdict.offset() == Verdict.NOT_WRITTEN
                            && offset != ABSENT
                            && !writtenByAnAttempt.contains(append.firstId())) {
                        evidence.found(NOT_WRITTEN_APPEARS, "id %d is at %d, after %s", id, offset, append);
                        break;
                    }
                }
            }
        }
    }

    static void areAtomic(Evidence evidence) {
        for (Append append : evidence.firstAttempts()) {
            if (append.producer() == Append.ATOMIC) {
                IntStream.range(append.firstId(), append.nextId())
                        .filter(id -> evidence.truth().offsetOf(id) != ABSENT)
                        .findFirst()
                        .ifPresent(id ->
                                isInOnePiece(evidence, append, evidence.truth().offsetOf(id) - id + append.firstId()));
            }
        }
    }

    private static void isInOnePiece(Evidence evidence, Append append, int from) {
        for (int id = append.firstId(); id < append.nextId(); id++) {
            int due = from + id - append.firstId();
            int offset = evidence.truth().offsetOf(id);
            if (offset == ABSENT && evidence.truth().idAt(due) != FORGOTTEN) {
                evidence.found(TORN_BATCH, "the log has only part of %s, and not id %d", append, id);
                return;
            } else if (offset != ABSENT && offset != due) {
                evidence.found(INTERLEAVED_BATCH, "%s is not in one piece from %d on", append, from);
                return;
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
        Set<Integer> missingOne = new HashSet<>();
        for (Append append : pipelined) {
            int before = lastOffsets.getOrDefault(append.producer(), -1);
            for (int id = append.firstId(); id < append.nextId(); id++) {
                int offset = evidence.truth().offsetOf(id);
                if (offset == ABSENT) {
                    missingOne.add(append.producer());
                    continue;
                }
                if (missingOne.remove(append.producer()) && !evidence.truth().hasForgottenBetween(before, offset)) {
                    evidence.found(PRODUCER_ORDER, "id %d of %s is there without the one before", id, append);
                } else if (offset < before) {
                    evidence.found(PRODUCER_ORDER, "id %d of %s is at %d, before %d", id, append, offset, before);
                }
                before = offset;
            }
            lastOffsets.put(append.producer(), before);
        }
    }
}
