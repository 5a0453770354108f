package dev.ordo.broker.cluster;

import static java.util.stream.Collectors.joining;

import dev.ordo.broker.cluster.BrokerReport.Vitals;
import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.ClusterStatus.Verdict;
import dev.ordo.protocol.LogId;
import dev.ordo.raft.ReplicaId;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns a census into a verdict and its reasons. However large the cluster, the reasons are a few short lines. */
final class Diagnosis {
    /** One of a topic's Raft groups, by its index in {@code Topic.raftGroups}. */
    record Group(String topic, int index, List<ReplicaId> replicas, boolean lost) {
        String name() {
            return topic + "/"
                    + switch (index) {
                        case LogId.COORDINATOR -> "groups";
                        case LogId.SEQUENCER -> "sequencer";
                        default -> index;
                    };
        }
    }

    private static final int NAMED = 5;

    private final int self;
    private final SortedMap<Integer, Boolean> upByBroker;
    private final List<ReplicaId> metadata;
    private final List<Group> groups;
    private final Census.Result census;
    private final List<Group> leaderless;
    private final List<Group> underReplicated;

    /** @param metadata the voters of the metadata; none until the cluster has formed */
    Diagnosis(
            int self,
            SortedMap<Integer, Boolean> upByBroker,
            List<ReplicaId> metadata,
            List<Group> groups,
            Census.Result census) {
        this.self = self;
        this.upByBroker = upByBroker;
        this.metadata = metadata;
        this.groups = groups;
        this.census = census;
        leaderless = groups(group -> group.lost() || isLeaderless(group.replicas()));
        underReplicated = groups(group -> census.hasLaggards(group.replicas()));
    }

    ClusterStatus.Shards shards() {
        return new ClusterStatus.Shards(groups.size(), leaderless.size(), underReplicated.size());
    }

    boolean metadataHasLeader() {
        return !isLeaderless(metadata);
    }

    /** The records that this broker's replicas lack, where their leaders find them behind. */
    long ownLag() {
        long lag = 0;
        for (Group group : underReplicated) {
            ReplicaId leader = census.leaderOf(group.replicas()).orElseThrow();
            for (ReplicaId laggard : census.laggardsOf(group.replicas())) {
                if (laggard.broker() == self) {
                    lag += Math.max(0, census.nextOffsetOf(leader) - census.nextOffsetOf(laggard));
                }
            }
        }
        return lag;
    }

    Verdict verdict(boolean hasProblems) {
        if (!leaderless.isEmpty() || !metadataHasLeader()) {
            return Verdict.UNAVAILABLE;
        }
        return hasProblems ? Verdict.DEGRADED : Verdict.HEALTHY;
    }

    /** Causes come before their effects. Shards of topics that are not visible are counted, and not named. */
    List<String> problems(Predicate<String> visible) {
        List<String> problems = new ArrayList<>();
        addBrokers(problems);
        addMetadata(problems);
        addShards(problems, visible);
        return problems;
    }

    private void addBrokers(List<String> problems) {
        List<Integer> down = brokers(id -> !isUp(id));
        String downCure = 2 * down.size() >= upByBroker.size() && upByBroker.size() > 2
                ? "Start %s. If that is done, broker " + self + " is cut off: ask another, and check the network."
                : "Start %s, or decommission a broker that is gone for good.";
        add(problems, down, "is", "are", "down. " + downCure.formatted(down.size() == 1 ? "it" : "them"));
        add(problems, brokers(this::isSilent), "is", "are", "too slow to answer. Look for pauses, or a lack of CPU.");
        add(problems, whose(vitals -> !vitals.ready()), "is", "are", "starting, catching up or stopping. Wait.");
        add(problems, whose(Vitals::lowOnDisk), "is", "are", "low on disk space. Add space, or trim or delete topics.");
        add(problems, whose(Vitals::stalledDisk), "has", "have", "a stalled disk. Check it, or drain the broker.");
        add(
                problems,
                whose(vitals -> vitals.closedReplicas() > 0),
                "has",
                "have",
                "replicas with a damaged checkpoint. Start the brokers that have the other replicas.");
        add(
                problems,
                whose(Vitals::badCredentials),
                "has",
                "have",
                "a certificate or token file that has expired or cannot be loaded. The log says why: replace it.");
        List<String> links = new ArrayList<>();
        census.reports()
                .forEach((id, report) -> report.unreachable().stream()
                        .filter(other -> other != self && isUp(other))
                        .forEach(other -> links.add(id + " to " + other)));
        if (!links.isEmpty()) {
            problems.add("There is no connection from broker %s. Check the network, and --peer-advertise."
                    .formatted(some(links.stream(), links.size())));
        }
    }

    private void addMetadata(List<String> problems) {
        if (!metadataHasLeader()) {
            problems.add("The metadata has no leader, so topics cannot be created or deleted."
                    + (metadata.isEmpty()
                            ? " Wait for the cluster to form."
                            : " It needs a majority of " + brokersOf(metadata.stream()) + "."));
        } else if (census.hasLaggards(metadata)) {
            problems.add("The metadata has a replica that is down or behind, on %s."
                    .formatted(brokersOf(census.laggardsOf(metadata).stream())));
        }
    }

    private void addShards(List<String> problems, Predicate<String> visible) {
        Function<List<Group>, String> names = affected -> some(
                affected.stream().filter(group -> visible.test(group.topic())).map(Group::name), affected.size());
        List<Group> lost = groups(Group::lost);
        if (!lost.isEmpty()) {
            problems.add("%s lost with the disks of their brokers: %s. Delete the topic, or use ordo storage recover."
                    .formatted(count(lost), names.apply(lost)));
        }
        List<Group> waiting = leaderless.stream().filter(group -> !group.lost()).toList();
        if (!waiting.isEmpty()) {
            List<ReplicaId> missing = waiting.stream()
                    .flatMap(group -> group.replicas().stream())
                    .filter(replica -> !isUp(replica.broker()))
                    .toList();
            String cure = missing.isEmpty()
                    ? "An election takes a moment; if it lasts, read the brokers' logs."
                    : "Appends and reads there fail until a majority is back: start " + brokersOf(missing.stream())
                            + ".";
            problems.add("%s with no leader: %s. %s".formatted(count(waiting), names.apply(waiting), cure));
        }
        if (!underReplicated.isEmpty()) {
            Stream<ReplicaId> behind =
                    underReplicated.stream().flatMap(group -> census.laggardsOf(group.replicas()).stream());
            problems.add("%s with a replica that is down or behind, on %s: %s. Stop no other broker for now."
                    .formatted(count(underReplicated), brokersOf(behind), names.apply(underReplicated)));
        }
        List<Group> damaged = groups(group -> group.replicas().stream().anyMatch(census::isDamaged));
        if (!damaged.isEmpty()) {
            problems.add("%s with records of which no replica has a good copy: %s. Restore a backup, or trim past them."
                    .formatted(count(damaged), names.apply(damaged)));
        }
    }

    /** A broker that is connected and gave no report may well lead, so its groups get the benefit of the doubt. */
    private boolean isLeaderless(List<ReplicaId> group) {
        return census.leaderOf(group).isEmpty() && group.stream().noneMatch(replica -> isSilent(replica.broker()));
    }

    private boolean isUp(int broker) {
        return upByBroker.getOrDefault(broker, false);
    }

    private boolean isSilent(int broker) {
        return isUp(broker) && !census.reports().containsKey(broker);
    }

    private List<Group> groups(Predicate<Group> affected) {
        return groups.stream().filter(affected).toList();
    }

    private List<Integer> brokers(Predicate<Integer> affected) {
        return upByBroker.keySet().stream().filter(affected).toList();
    }

    private List<Integer> whose(Predicate<Vitals> affected) {
        return brokers(id -> {
            BrokerReport report = census.reports().get(id);
            return report != null && affected.test(report.vitals());
        });
    }

    private static void add(List<String> problems, List<Integer> ids, String one, String many, String trouble) {
        if (!ids.isEmpty()) {
            String subject = ids.size() == 1 ? "Broker %s " + one : "Brokers %s " + many;
            problems.add(subject.formatted(some(ids.stream(), ids.size())) + " " + trouble);
        }
    }

    private static String brokersOf(Stream<ReplicaId> replicas) {
        List<Integer> ids = replicas.map(ReplicaId::broker).distinct().sorted().toList();
        return (ids.size() == 1 ? "broker " : "brokers ") + some(ids.stream(), ids.size());
    }

    private static String count(List<Group> groups) {
        return groups.size() + (groups.size() == 1 ? " shard" : " shards");
    }

    /** As in "orders/0, orders/3 and 7 more". */
    private static String some(Stream<?> names, int total) {
        List<String> first = names.limit(NAMED).map(String::valueOf).toList();
        if (first.isEmpty()) {
            return "none that this token may see";
        }
        return first.stream()
                .collect(joining(", ", "", total > first.size() ? " and %d more".formatted(total - first.size()) : ""));
    }
}
