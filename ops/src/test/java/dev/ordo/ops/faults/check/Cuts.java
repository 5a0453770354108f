package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.BAD_CUT;
import static dev.ordo.ops.faults.history.Anomaly.Kind.REPLICAS_DIFFER;
import static dev.ordo.ops.faults.history.Anomaly.Kind.STARTS_DIFFER;
import static dev.ordo.ops.faults.history.Anomaly.Kind.UNORDERED;

import dev.ordo.ops.faults.check.CutLog.Cut;
import dev.ordo.ops.faults.history.Anomalies;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Checks the Raft groups of a global topic with several shards, and works out its order from their disks. That uses none
 * of the brokers' code, so what clients were told is held against a second opinion.
 */
public final class Cuts {
    private final Log log;
    private final Anomalies anomalies;
    private final List<FinalLog> shards = new ArrayList<>();
    private final CutLog sequencer;

    private Cuts(Log log, List<CutLog> sequencers, Anomalies anomalies) {
        this.log = log;
        this.anomalies = anomalies;
        sequencer = sequencers.stream()
                .max(Comparator.comparingLong(CutLog::length))
                .orElse(new CutLog(0, 0, List.of()));
    }

    /** Takes the replicas of each shard, in that shard's own offsets, and returns the topic as its readers must see it. */
    public static Replica merge(Log log, List<List<Replica>> shards, List<CutLog> sequencers, Anomalies anomalies) {
        Cuts topic = new Cuts(log, sequencers, anomalies);
        shards.forEach(topic::addShard);
        sequencers.forEach(topic::isLikeTheLongest);
        topic.followOneAnother();
        topic.coverEveryRecord();
        return topic.inOrder();
    }

    private void addShard(List<Replica> replicas) {
        Log shard = new Log(log.topic(), shards.size(), null);
        FinalLog truth = new FinalLog(Replica.longest(shard, replicas), List.of(), 0);
        Evidence evidence = new Evidence(shard, List.of(), replicas, truth, anomalies);
        StoredRecords.areDenseAndInTimeOrder(evidence);
        StoredRecords.areTheSameOnEveryReplica(evidence);
        shards.add(truth);
    }

    private void isLikeTheLongest(CutLog replica) {
        if (replica.startOffset() != sequencer.startOffset()) {
            found(
                    STARTS_DIFFER,
                    "the sequencer starts at %d on broker %d, and at %d on broker %d"
                            .formatted(
                                    replica.startOffset(),
                                    replica.broker(),
                                    sequencer.startOffset(),
                                    sequencer.broker()));
        } else if (!replica.cuts().equals(sequencer.cuts())) {
            found(
                    REPLICAS_DIFFER,
                    "the cuts on broker %d, up to %d, are not those on broker %d, up to %d"
                            .formatted(replica.broker(), replica.length(), sequencer.broker(), sequencer.length()));
        }
    }

    private void followOneAnother() {
        Cut last = null;
        for (Cut cut : sequencer.cuts()) {
            boolean shrinks = IntStream.range(0, shards.size())
                    .anyMatch(shard -> cut.after().get(shard) < cut.before().get(shard));
            if (shrinks || (last != null && !cut.before().equals(last.after()))) {
                found(BAD_CUT, cut + " cannot follow " + last);
            }
            last = cut;
        }
    }

    /** A shard keeps no record that the topic has dropped either. That it has all the others shows in the merge. */
    private void coverEveryRecord() {
        long held = shards.stream().mapToLong(FinalLog::length).sum();
        if (held > sequencer.length()) {
            found(
                    UNORDERED,
                    "its shards end at %s, and its cuts order only %d records"
                            .formatted(shards.stream().map(FinalLog::length).toList(), sequencer.length()));
        }
        long dropped = shards.stream().mapToLong(FinalLog::startOffset).sum();
        if (dropped < sequencer.startOffset()) {
            found(
                    STARTS_DIFFER,
                    "it starts at %d, and its shards have dropped only %d records"
                            .formatted(sequencer.startOffset(), dropped));
        }
    }

    /** Cut by cut, then shard by shard, and each record with its cut's time. */
    private Replica inOrder() {
        Run.Builder runs = new Run.Builder();
        for (Cut cut : sequencer.cuts()) {
            long offset = cut.firstOffset();
            for (int shard = 0; shard < shards.size(); shard++) {
                for (long at = cut.before().get(shard); at < cut.after().get(shard); at++, offset++) {
                    int id = shards.get(shard).idAt(at);
                    boolean held = id != FinalLog.ABSENT && id != FinalLog.FORGOTTEN;
                    boolean needed = offset >= sequencer.startOffset();
                    if (needed && held) {
                        runs.add(offset, id, cut.timestamp());
                    } else if (needed) {
                        found(
                                BAD_CUT,
                                "shard %d does not hold its offset %d, which %s orders".formatted(shard, at, cut));
                    }
                }
            }
        }
        return new Replica(sequencer.broker(), log, sequencer.startOffset(), runs.build());
    }

    private void found(Anomaly.Kind kind, String evidence) {
        anomalies.add(kind, () -> log.topic() + ": " + evidence);
    }
}
