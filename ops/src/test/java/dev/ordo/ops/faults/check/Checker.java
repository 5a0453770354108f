package dev.ordo.ops.faults.check;

import dev.ordo.ops.faults.history.Anomalies;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import java.util.List;
import java.util.function.Consumer;

/** Finds broken promises. There is no order between logs, so each is judged by itself. */
public final class Checker {
    private static final List<Consumer<Evidence>> CHECKS = List.of(
            StoredRecords::areDenseAndInTimeOrder,
            StoredRecords::areTheSameOnEveryReplica,
            StoredRecords::wereSentAndAppearOnce,
            Appends::wereAnsweredTruthfully,
            Appends::areAtomic,
            Appends::keepEachProducersOrder,
            Keys::standForOneAppend,
            Keys::areRecognised,
            Conditions::holdForTheirWinner,
            Conditions::refuseOnlyWithCause,
            Epochs::areGivenOnceAndInOrder,
            Epochs::shutOutOtherWriters,
            FencedRefusals::haveACause,
            Trims::takeOnlyWhatWasAsked,
            Trims::areNeverUndone,
            Groups::keepTheirRules,
            Reads::goOnWhereTheyLeftOff,
            Reads::agreeWithTheLog,
            Reads::coverAllThatWasAcknowledged,
            RealTime::isRespected);

    private Checker() {}

    /** Takes every operation of a run, every replica after it, and the time at which its last fault had healed. */
    public static void check(List<Operation> operations, List<Replica> replicas, long healed, Anomalies anomalies) {
        int idLimit = operations.stream()
                .mapToInt(operation -> operation instanceof Operation.Append append ? append.nextId() : 0)
                .max()
                .orElse(0);
        for (Log log : Log.ALL) {
            List<Replica> copies = replicas.stream()
                    .filter(replica -> replica.log().equals(log))
                    .toList();
            Replica longest = Replica.longest(log, copies);
            List<Operation> calls = operations.stream()
                    .filter(operation -> operation.log().equals(log))
                    .toList();
            Evidence evidence = new Evidence(log, calls, copies, new FinalLog(longest, calls, idLimit), anomalies);
            CHECKS.forEach(check -> check.accept(evidence));
        }
        Progress.resumed(operations, healed, anomalies);
    }
}
