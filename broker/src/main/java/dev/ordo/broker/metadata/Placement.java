package dev.ordo.broker.metadata;

import static java.util.Objects.requireNonNull;

import dev.ordo.protocol.ProblemException;
import dev.ordo.raft.ReplicaId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * Spreads a new topic's replicas and leaders evenly: within the topic first, since one topic may carry all the load, and
 * then over the cluster. Before either, a shard's replicas go to different racks.
 */
final class Placement {
    /** Each replica costs five threads and some memory, even when idle. */
    static final int MAX_REPLICAS_PER_BROKER = 1_500;

    private static final class Load {
        final Member broker;
        int leaders;
        int replicas;
        int newReplicas;

        Load(Member broker) {
            this.broker = broker;
        }

        Load take() {
            replicas++;
            newReplicas++;
            return this;
        }
    }

    private final Map<Integer, Load> loads = new HashMap<>();
    private int nextNumber;

    Placement(Metadata cluster) {
        nextNumber = cluster.nextReplicaNumber();
        cluster.members().forEach(member -> loads.put(member.id(), new Load(member)));
        for (Topic topic : cluster.topics()) {
            for (Shard shard : topic.raftGroups().values()) {
                load(shard.wanted().get(0)).leaders++;
                shard.wanted().forEach(replica -> load(replica).replicas++);
            }
        }
    }

    /** Brokers that are drained get replicas only if too few others are up, and those that are down if too few are up at all. */
    List<Shard> place(int shards, int replicas, IntPredicate isUp) {
        List<Load> ring = new ArrayList<>(loads.values());
        ring.removeIf(load -> !load.broker.takesReplicas());
        narrow(ring, replicas, broker -> isUp.test(broker.id()));
        narrow(ring, replicas, broker -> broker.state() == Member.State.ACTIVE);
        ring.sort(Comparator.<Load>comparingInt(load -> load.leaders)
                .thenComparingInt(load -> load.replicas)
                .thenComparingInt(load -> load.broker.id()));
        // All leaders first, so that followers fill in around them.
        List<List<Load>> groups = new ArrayList<>();
        for (int shard = 0; shard < shards; shard++) {
            groups.add(new ArrayList<>(List.of(ring.get(shard % ring.size()).take())));
        }
        for (List<Load> group : groups) {
            int leader = ring.indexOf(group.get(0));
            while (group.size() < replicas) {
                group.add(ring.stream()
                        .filter(load -> !group.contains(load))
                        .min(Comparator.<Load>comparingLong(load -> group.stream()
                                        .filter(other -> other.broker.sharesRackWith(load.broker))
                                        .count())
                                .thenComparingInt(load -> load.newReplicas)
                                .thenComparingInt(load -> load.replicas)
                                .thenComparingInt(load -> Math.floorMod(ring.indexOf(load) - leader, ring.size())))
                        .orElseThrow()
                        .take());
            }
        }
        return groups.stream()
                .map(group ->
                        Shard.foundedOn(group.stream().map(this::replicaOn).toList()))
                .toList();
    }

    /** Whether so many brokers have room for all replicas, and for some more. */
    static boolean fits(Metadata cluster, int more, int brokers) {
        int wanted = cluster.topics().stream()
                .mapToInt(topic -> topic.raftGroups().size() * topic.replicas())
                .sum();
        return wanted + more <= brokers * MAX_REPLICAS_PER_BROKER;
    }

    private static void narrow(List<Load> ring, int needed, Predicate<Member> preferred) {
        if (ring.stream().filter(load -> preferred.test(load.broker)).count() >= needed) {
            ring.removeIf(load -> !preferred.test(load.broker));
        }
    }

    private ReplicaId replicaOn(Load load) {
        if (load.replicas > MAX_REPLICAS_PER_BROKER) {
            throw ProblemException.tooLarge(
                    "the topic would put broker %d over its limit of %d replicas; use fewer shards, or delete a topic"
                            .formatted(load.broker.id(), MAX_REPLICAS_PER_BROKER),
                    MAX_REPLICAS_PER_BROKER);
        }
        return new ReplicaId(load.broker.id(), load.broker.incarnation(), nextNumber++);
    }

    private Load load(ReplicaId replica) {
        return requireNonNull(loads.get(replica.broker()));
    }
}
