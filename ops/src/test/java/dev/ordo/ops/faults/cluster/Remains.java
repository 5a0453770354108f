package dev.ordo.ops.faults.cluster;

import dev.ordo.ops.faults.check.CutLog;
import dev.ordo.ops.faults.check.Cuts;
import dev.ordo.ops.faults.check.Replica;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.History;
import dev.ordo.ops.faults.history.Log;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the brokers of a stopped cluster hold between them. */
public final class Remains {
    private final Cluster cluster;
    private final History history;
    private final Map<String, List<Replica>> shards = new HashMap<>();
    private final Map<Log, List<CutLog>> sequencers = new HashMap<>();

    private Remains(Cluster cluster, History history) {
        this.cluster = cluster;
        this.history = history;
    }

    /** Every replica of every log. A log of several shards is checked group by group, and then given as one replica. */
    public static List<Replica> read(Cluster cluster, History history) {
        Remains remains = new Remains(cluster, history);
        List<Log> logs = new ArrayList<>(Log.ALL);
        if (cluster.shape().hasSequencers()) {
            logs.add(Log.IDLE);
        }
        cluster.brokers().forEach(broker -> remains.add(broker, logs));
        return logs.stream().flatMap(log -> remains.replicasOf(log).stream()).toList();
    }

    private void add(BrokerProcess broker, List<Log> logs) {
        try (StoppedBroker stopped = new StoppedBroker(broker)) {
            stopped.damage().forEach(damage -> history.report(Anomaly.Kind.DAMAGED_REPLICA, damage.toString()));
            for (Log log : logs) {
                for (String group : cluster.topics().shardsOf(log)) {
                    stopped.records(group, log)
                            .ifPresent(shards.computeIfAbsent(group, none -> new ArrayList<>())::add);
                }
                if (cluster.shape().isSequenced(log)) {
                    stopped.cuts(cluster.topics().sequencerOf(log))
                            .ifPresent(sequencers.computeIfAbsent(log, none -> new ArrayList<>())::add);
                }
            }
        } catch (RuntimeException e) {
            history.report(Anomaly.Kind.DAMAGED_REPLICA, broker + ": " + e);
        }
    }

    private List<Replica> replicasOf(Log log) {
        List<List<Replica>> byShard = cluster.topics().shardsOf(log).stream()
                .map(group -> shards.getOrDefault(group, List.of()))
                .toList();
        return cluster.shape().isSequenced(log)
                ? List.of(Cuts.merge(log, byShard, sequencers.getOrDefault(log, List.of()), history.anomalies()))
                : byShard.get(0);
    }
}
