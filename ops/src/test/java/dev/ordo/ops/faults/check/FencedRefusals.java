package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.FALSE_REFUSAL;
import static dev.ordo.ops.faults.history.Terms.NO_EPOCH;
import static java.util.stream.Collectors.toSet;

import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Operation.Append;
import dev.ordo.ops.faults.history.Operation.Fence;
import dev.ordo.ops.faults.history.Operation.Lift;
import dev.ordo.ops.faults.history.Operation.Tail;
import dev.ordo.ops.faults.history.Remark;
import dev.ordo.ops.faults.history.Result;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A call may be refused as fenced only if, at some moment of it, the log can have had another epoch than it named. */
final class FencedRefusals {
    private final HighWater raised;
    private final HighWater raisedInDoubt;
    private final HighWater perhapsLifted;
    private final HighWater surelyLifted;
    private final Set<Long> given;
    /** By epoch, the last time at which a call began that found it in force. */
    private final Map<Long, Long> lastInForce = new HashMap<>();

    private FencedRefusals(Evidence evidence) {
        List<Fence> fences = evidence.all(Fence.class);
        raised = HighWater.possible(fences, Fence::epoch);
        raisedInDoubt = HighWater.possible(fences, fence -> fence.result() == Result.UNKNOWN ? 1 : 0);
        perhapsLifted = Epochs.perhapsLifted(evidence);
        surelyLifted =
                HighWater.proven(evidence.all(Lift.class), lift -> lift.result() == Result.DONE ? lift.ifEpoch() : 0);
        given = fences.stream().map(Fence::epoch).collect(toSet());
        for (Operation operation : evidence.operations()) {
            if (operation instanceof Tail tail) {
                lastInForce.merge(tail.epoch(), tail.start(), Math::max);
            } else if (operation instanceof Append append && append.grewTheLog()) {
                lastInForce.merge(append.terms().epoch(), append.start(), Math::max);
            }
        }
    }

    static void haveACause(Evidence evidence) {
        FencedRefusals causes = new FencedRefusals(evidence);
        for (Operation operation : evidence.operations()) {
            if (!causes.explain(operation)) {
                evidence.found(FALSE_REFUSAL, "nothing had fenced %s", operation);
            }
        }
    }

    private boolean explain(Operation operation) {
        if (operation instanceof Append append && append.remark() == Remark.FENCED) {
            return mayRefuse(append, append.terms().epoch());
        } else if (operation instanceof Fence fence && fence.result() == Result.FENCED) {
            return fence.ifEpoch() != NO_EPOCH && mayRefuse(fence, fence.ifEpoch());
        } else if (operation instanceof Lift lift && lift.result() == Result.FENCED) {
            return mayRefuse(lift, lift.ifEpoch());
        }
        return true;
    }

    private boolean mayRefuse(Operation call, long epoch) {
        if (epoch == NO_EPOCH) {
            return mayBeRaisedAbove(surelyLifted.at(call.start()), call.end());
        }
        // An epoch never comes back, so one that was in force after the call was in force during it.
        return lastInForce.getOrDefault(epoch, 0L) <= call.end()
                && (mayBeRaisedAbove(epoch, call.end()) || perhapsLifted.at(call.end()) >= epoch);
    }

    /** A fence in doubt can land at any later time, but not with an epoch that another was given. */
    private boolean mayBeRaisedAbove(long epoch, long time) {
        return raised.at(time) > epoch || (raisedInDoubt.at(time) > 0 && !given.contains(epoch + 1));
    }
}
