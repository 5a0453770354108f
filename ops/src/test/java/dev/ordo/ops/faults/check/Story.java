package dev.ordo.ops.faults.check;

import dev.ordo.ops.faults.history.Anomalies;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Operation.Append;
import dev.ordo.ops.faults.history.Operation.Read;
import dev.ordo.ops.faults.history.Operation.Read.Freshness;
import dev.ordo.ops.faults.history.Remark;
import dev.ordo.ops.faults.history.Result;
import dev.ordo.ops.faults.history.Run;
import dev.ordo.ops.faults.history.Terms;
import dev.ordo.ops.faults.history.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A made-up history of one log, in which each call begins after the one before has ended. All else is well. */
final class Story {
    static final int ID_IN_ANOTHER_LOG = 100_000;

    private static final String CLIENT = "client";
    private static final long LATE = 1_000_000;

    private final Log log;
    private final List<Operation> operations = new ArrayList<>();
    private final List<Replica> replicas = new ArrayList<>();
    private final Map<Integer, Long> polled = new HashMap<>();
    private long time;
    private long healed = -1;
    private long startOffset;

    Story(Log log) {
        this.log = log;
        int id = ID_IN_ANOTHER_LOG;
        for (Log other : Log.ALL) {
            if (!other.equals(log)) {
                List<Verdict> told = List.of(new Verdict(id, 1, 0));
                operations.add(new Append(CLIENT, other, LATE, LATE, Append.ATOMIC, Terms.NONE, told, Remark.NONE, 0));
                operations.add(new Read(CLIENT, other, LATE, LATE, 0, runs(0, id), Freshness.ASKED));
                replicas.add(new Replica(1, other, 0, runs(0, id++)));
            }
        }
    }

    Story append(int id, int count, long answer) {
        return append(Append.ATOMIC, Terms.NONE, new Verdict(id, count, answer), Remark.NONE, 0);
    }

    Story pipeline(int id, int count, long answer) {
        return append(1, Terms.NONE, new Verdict(id, count, answer), Remark.NONE, 0);
    }

    /** Of one record, like those below. */
    Story append(int id, Terms terms, long answer) {
        return append(Append.ATOMIC, terms, new Verdict(id, 1, answer), answer < 0 ? Remark.NONE : Remark.FIRST, 0);
    }

    Story duplicate(int id, Terms terms, long answer) {
        return append(Append.ATOMIC, terms, new Verdict(id, 1, answer), Remark.DUPLICATE, 0);
    }

    Story refused(int id, Terms terms, Remark why) {
        return append(Append.ATOMIC, terms, new Verdict(id, 1, Verdict.NOT_WRITTEN), why, 0);
    }

    Story conflict(int id, Terms terms, long toldLength) {
        return append(
                Append.ATOMIC, terms, new Verdict(id, 1, Verdict.NOT_WRITTEN), Remark.OFFSET_MISMATCH, toldLength);
    }

    private Story append(int producer, Terms terms, Verdict verdict, Remark remark, long toldLength) {
        return then(new Append(CLIENT, log, time, time + 1, producer, terms, List.of(verdict), remark, toldLength));
    }

    Story read(long from, int... ids) {
        return readExpecting(from, from, ids);
    }

    Story readExpecting(long due, long got, int... ids) {
        return then(new Read(CLIENT, log, time, time + 1, due, runs(got, ids), Freshness.ASKED));
    }

    Story readAhead(long from, int... ids) {
        return then(new Read(CLIENT, log, time, time + 1, from, runs(from, ids), Freshness.READ_AHEAD));
    }

    Story readToTail(long from, int... ids) {
        return then(new Read(CLIENT, log, time, time + 1, from, runs(from, ids), Freshness.CAUGHT_UP));
    }

    Story readRefused(long from, long toldStart) {
        return then(new Operation.Earliest(CLIENT, log, time, time + 1, from, toldStart));
    }

    Story tail(long nextOffset) {
        return tail(0, nextOffset, Terms.NO_EPOCH);
    }

    Story tail(long toldStart, long nextOffset, long epoch) {
        return then(new Operation.Tail(CLIENT, log, time, time + 1, toldStart, nextOffset, epoch));
    }

    Story fence(long epoch, long nextOffset) {
        return fenceIf(Terms.NO_EPOCH, epoch, nextOffset);
    }

    Story fenceIf(long ifEpoch, long epoch, long nextOffset) {
        return then(new Operation.Fence(CLIENT, log, time, time + 1, ifEpoch, Result.DONE, epoch, nextOffset));
    }

    Story fenceFails(long ifEpoch, Result result) {
        return then(new Operation.Fence(CLIENT, log, time, time + 1, ifEpoch, result, Terms.NO_EPOCH, 0));
    }

    Story lift(long epoch, long nextOffset) {
        return then(new Operation.Lift(CLIENT, log, time, time + 1, epoch, Result.DONE, nextOffset));
    }

    Story liftFails(long epoch, Result result) {
        return then(new Operation.Lift(CLIENT, log, time, time + 1, epoch, result, 0));
    }

    Story trim(long before) {
        return trim(before, before);
    }

    Story trim(long before, long toldStart) {
        return then(new Operation.Trim(CLIENT, log, time, time + 1, before, Result.DONE, toldStart));
    }

    Story trimFails(long before, Result result) {
        return then(new Operation.Trim(CLIENT, log, time, time + 1, before, result, 0));
    }

    Story delivery(int session, long from, long next) {
        polled.put(session, time + 1);
        return then(new Operation.Delivery(CLIENT, log, time, time + 1, session, from, next));
    }

    /** For as long as the next call takes. */
    Story holding(int session) {
        operations.add(new Operation.Hold(CLIENT, log, time - 1, time + 2, session));
        return this;
    }

    Story leave(int session) {
        return then(new Operation.Leave(CLIENT, log, time, time + 1, session));
    }

    /** Of the session's last page. */
    Story commit(int session, long offset, Result result) {
        return then(new Operation.Commit(CLIENT, log, time, time + 1, session, polled.get(session), offset, result));
    }

    Story committed(long offset) {
        return then(new Operation.Committed(CLIENT, log, time, time + 1, offset));
    }

    /** The next call overlaps the last. */
    Story meanwhile() {
        time -= 2;
        return this;
    }

    /** The faults end here, and the story does not go on to a healthy append as it otherwise would. */
    Story neverRecovers() {
        healed = time++;
        return this;
    }

    /** Holds for the replicas that are named from here on. */
    Story startingAt(long offset) {
        startOffset = offset;
        return this;
    }

    Story onOneReplica(int... ids) {
        replicas.add(new Replica(2, log, startOffset, runs(startOffset, ids)));
        return this;
    }

    List<Anomaly.Kind> endsWith(int... ids) {
        return endsWith(runs(startOffset, ids));
    }

    List<Anomaly.Kind> endsWith(List<Run> stored) {
        replicas.add(0, new Replica(1, log, startOffset, stored));
        if (healed < 0) {
            // Of no records, so that it shows the log alive and leaves it as the story has it.
            append(ID_IN_ANOTHER_LOG - 1, 0, 0);
        }
        Anomalies anomalies = new Anomalies();
        Checker.check(operations, replicas, healed, anomalies);
        return anomalies.list().stream().map(Anomaly::kind).toList();
    }

    private Story then(Operation operation) {
        operations.add(operation);
        time += 2;
        return this;
    }

    static List<Run> runs(long from, int... ids) {
        Run.Builder runs = new Run.Builder();
        for (int i = 0; i < ids.length; i++) {
            runs.add(from + i, ids[i], 0);
        }
        return runs.build();
    }
}
