package dev.ordo.ops.faults.check;

import dev.ordo.ops.faults.history.Anomalies;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Operation.Append;
import dev.ordo.ops.faults.history.Operation.Read;
import dev.ordo.ops.faults.history.Run;
import dev.ordo.ops.faults.history.Verdict;
import java.util.ArrayList;
import java.util.List;

/** A made-up history of the global log, in which each call begins after the one before has ended. All else is well. */
final class Story {
    static final int ID_IN_ANOTHER_LOG = 100;

    private static final String CLIENT = "client";
    private static final long LATE = 1_000_000;

    private final List<Operation> operations = new ArrayList<>();
    private final List<Replica> replicas = new ArrayList<>();
    private long time;
    private long healed = -1;

    Story() {
        for (Log shard : Log.SHARDS) {
            int id = ID_IN_ANOTHER_LOG + shard.shard();
            operations.add(new Append(CLIENT, shard, LATE, LATE, Append.ATOMIC, List.of(new Verdict(id, 1, 0))));
            operations.add(new Read(CLIENT, shard, LATE, LATE, 0, runs(0, id), false));
            replicas.add(new Replica(1, shard, runs(0, id)));
        }
    }

    Story append(int id, int count, long answer) {
        return then(
                new Append(CLIENT, Log.GLOBAL, time, time + 1, Append.ATOMIC, List.of(new Verdict(id, count, answer))));
    }

    Story pipeline(int id, int count, long answer) {
        return then(new Append(CLIENT, Log.GLOBAL, time, time + 1, 1, List.of(new Verdict(id, count, answer))));
    }

    Story read(long from, int... ids) {
        return readExpecting(from, from, ids);
    }

    Story readExpecting(long due, long got, int... ids) {
        return then(new Read(CLIENT, Log.GLOBAL, time, time + 1, due, runs(got, ids), false));
    }

    Story readToTail(long from, int... ids) {
        return then(new Read(CLIENT, Log.GLOBAL, time, time + 1, from, runs(from, ids), true));
    }

    Story tail(long nextOffset) {
        return then(new Operation.Tail(CLIENT, Log.GLOBAL, time, time + 1, nextOffset));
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

    Story onOneReplica(int... ids) {
        replicas.add(new Replica(2, Log.GLOBAL, runs(0, ids)));
        return this;
    }

    List<Anomaly.Kind> endsWith(int... ids) {
        return endsWith(runs(0, ids));
    }

    List<Anomaly.Kind> endsWith(List<Run> stored) {
        replicas.add(0, new Replica(1, Log.GLOBAL, stored));
        if (healed < 0) {
            // Of no records, so that it shows the log alive and leaves it as the story has it.
            append(0, 0, 0);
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

    private static List<Run> runs(long from, int... ids) {
        Run.Builder runs = new Run.Builder();
        for (int i = 0; i < ids.length; i++) {
            runs.add(from + i, ids[i], 0);
        }
        return runs.build();
    }
}
