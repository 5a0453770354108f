package dev.ordo.ops.faults.cluster;

import dev.ordo.ops.faults.check.Placements;
import dev.ordo.ops.faults.check.Survey;
import dev.ordo.ops.faults.check.Survey.Group;
import dev.ordo.ops.faults.history.Anomalies;
import dev.ordo.protocol.TopicDescription;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Finds out where the replicas are, by the metadata and on the disks, and holds each finding against the one before. */
public final class Surveyor {
    private final Operator operator;
    private final Supplier<List<BrokerProcess>> everyBroker;
    private final Tally tally;
    private final Anomalies anomalies;
    private final Map<String, Integer> sequencerLeaders = new HashMap<>();
    private Survey last = new Survey(Map.of(), Map.of(), Set.of(), Set.of());

    /** It is given the brokers that have left too. */
    Surveyor(Operator operator, Supplier<List<BrokerProcess>> everyBroker, Tally tally, Anomalies anomalies) {
        this.operator = operator;
        this.everyBroker = everyBroker;
        this.tally = tally;
        this.anomalies = anomalies;
    }

    /** Empty if the metadata did not answer. Its answers are linearizable, so a survey is never older than the last. */
    public Optional<Survey> survey() throws InterruptedException {
        return operator.topics().map(topics -> {
            topics.forEach(this::noteSequencer);
            List<BrokerProcess> all = everyBroker.get();
            Survey now = new Survey(
                    groups(topics),
                    all.stream().collect(Collectors.toMap(BrokerProcess::id, BrokerProcess::rack)),
                    idsOf(broker -> !broker.isGone()),
                    idsOf(BrokerProcess::wasAskedToLeave));
            Placements.wereNotWeakened(last, now, anomalies);
            tally.add(Effect.REPLICAS_MOVED, now.arrivalsSince(last));
            last = now;
            return now;
        });
    }

    private void noteSequencer(TopicDescription topic) {
        if (topic.sequencer() != null && topic.sequencer().leader() != null) {
            Integer before =
                    sequencerLeaders.put(topic.name(), topic.sequencer().leader());
            tally.add(
                    Effect.SEQUENCER_CHANGES,
                    before == null || before.equals(topic.sequencer().leader()) ? 0 : 1);
        }
    }

    private Map<String, Group> groups(List<TopicDescription> topics) {
        Map<String, List<Integer>> stored = storedGroups();
        Map<String, Group> groups = new TreeMap<>();
        // A folder that nothing below accounts for has no business anywhere.
        stored.forEach((name, brokers) -> groups.put(name, new Group(0, List.of(), brokers)));
        for (TopicDescription topic : topics) {
            Map<String, List<Integer>> placed = new HashMap<>();
            topic.placement()
                    .forEach(shard -> placed.put(Topics.shardGroup(topic.id(), shard.shard()), shard.replicas()));
            if (topic.sequencer() != null) {
                placed.put(Topics.sequencerGroup(topic.id()), topic.sequencer().replicas());
            }
            placed.forEach((name, brokers) ->
                    groups.put(name, new Group(topic.replicas(), brokers, stored.getOrDefault(name, List.of()))));
            groups.computeIfPresent(
                    Topics.coordinatorGroup(topic.id()),
                    (name, found) -> new Group(topic.replicas(), null, found.stored()));
        }
        groups.replaceAll((name, found) -> name.startsWith("metadata")
                ? new Group(idsOf(broker -> !broker.isGone()).size(), null, found.stored())
                : found);
        return groups;
    }

    private Map<String, List<Integer>> storedGroups() {
        Map<String, List<Integer>> stored = new HashMap<>();
        for (BrokerProcess broker : everyBroker.get()) {
            if (!broker.isGone()) {
                broker.replicaFolders()
                        .forEach(folder -> stored.computeIfAbsent(
                                        BrokerProcess.groupOf(folder), none -> new ArrayList<>())
                                .add(broker.id()));
            }
        }
        return stored;
    }

    private Set<Integer> idsOf(Predicate<BrokerProcess> which) {
        return everyBroker.get().stream().filter(which).map(BrokerProcess::id).collect(Collectors.toSet());
    }
}
