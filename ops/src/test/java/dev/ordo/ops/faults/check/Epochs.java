package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.EPOCH_GOES_BACK;
import static dev.ordo.ops.faults.history.Anomaly.Kind.EPOCH_TWICE;
import static dev.ordo.ops.faults.history.Anomaly.Kind.FENCED_WRITE;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TWO_WINNERS;
import static dev.ordo.ops.faults.history.Terms.NO_EPOCH;

import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Operation.Append;
import dev.ordo.ops.faults.history.Operation.Fence;
import dev.ordo.ops.faults.history.Operation.Lift;
import dev.ordo.ops.faults.history.Operation.Tail;
import dev.ordo.ops.faults.history.Result;
import java.util.HashMap;
import java.util.Map;

/** Checks of what fences let through. Writers append under, and lift, only epochs that a fence gave to them. */
final class Epochs {
    private Epochs() {}

    static void areGivenOnceAndInOrder(Evidence evidence) {
        HighWater proven = HighWater.proven(evidence.operations(), Operation::provenEpoch);
        HighWater lifted = perhapsLifted(evidence);
        Map<Long, Fence> given = new HashMap<>();
        Map<Long, Operation> enders = new HashMap<>();
        for (Operation operation : evidence.operations()) {
            HighWater.Mark before = proven.markAt(operation.start());
            if (operation instanceof Fence fence && fence.result() == Result.DONE) {
                Fence other = given.putIfAbsent(fence.epoch(), fence);
                if (other != null) {
                    evidence.found(EPOCH_TWICE, "%s and %s", other, fence);
                } else if (fence.epoch() <= before.level()) {
                    evidence.found(EPOCH_GOES_BACK, "%s, after %s", fence, before.operation());
                }
                ends(evidence, fence, fence.ifEpoch(), before, enders);
            } else if (operation instanceof Lift lift && lift.result() == Result.DONE) {
                ends(evidence, lift, lift.ifEpoch(), before, enders);
            } else if (operation instanceof Tail tail
                    && (tail.epoch() == NO_EPOCH ? lifted.at(tail.end()) : tail.epoch()) < before.level()) {
                evidence.found(EPOCH_GOES_BACK, "%s, after %s", tail, before.operation());
            }
        }
    }

    /** The highest epoch that can have been lifted. */
    static HighWater perhapsLifted(Evidence evidence) {
        return HighWater.possible(
                evidence.all(Lift.class), lift -> lift.result().mayBeDone() ? lift.ifEpoch() : 0);
    }

    /** Only one call can end the epoch that it names, and only while that is the latest. */
    private static void ends(
            Evidence evidence, Operation call, long epoch, HighWater.Mark before, Map<Long, Operation> enders) {
        if (epoch != NO_EPOCH) {
            Operation rival = enders.putIfAbsent(epoch, call);
            if (rival != null) {
                evidence.found(TWO_WINNERS, "%s and %s", rival, call);
            } else if (epoch < before.level()) {
                evidence.found(FENCED_WRITE, "%s, after %s", call, before.operation());
            }
        }
    }

    /** Fences and tails say from which offset on an epoch holds, so this needs no clock. */
    static void shutOutOtherWriters(Evidence evidence) {
        HighWater byLength = HighWater.byLength(evidence.operations(), Operation::provenEpoch);
        Map<Long, Long> surelyLifted = new HashMap<>();
        Map<Long, Long> perhapsLifted = new HashMap<>();
        HighWater length = evidence.provenLength();
        for (Lift lift : evidence.all(Lift.class)) {
            if (lift.result() == Result.DONE) {
                surelyLifted.merge(lift.ifEpoch(), lift.nextOffset(), Math::min);
                perhapsLifted.merge(lift.ifEpoch(), lift.nextOffset(), Math::min);
            } else if (lift.result() == Result.UNKNOWN) {
                perhapsLifted.merge(lift.ifEpoch(), length.at(lift.start()), Math::min);
            }
        }
        for (Append append : evidence.firstAttempts()) {
            // A producer's burst can have a fence in its midst. Its last record is then the likeliest to be too late.
            int offset = evidence.truth().lengthWithAnyOf(append.firstId(), append.nextId()) - 1;
            if (offset >= 0) {
                HighWater.Mark fence = byLength.markAt(offset + 1L);
                boolean admitted = append.terms().hasEpoch()
                        ? append.terms().epoch() == fence.level()
                                && offset < surelyLifted.getOrDefault(fence.level(), Long.MAX_VALUE)
                        : fence.level() == NO_EPOCH
                                || offset >= perhapsLifted.getOrDefault(fence.level(), Long.MAX_VALUE);
                if (!admitted) {
                    evidence.found(FENCED_WRITE, "%s is at %d, behind %s", append, offset, fence.operation());
                }
            }
        }
    }
}
