package dev.ordo.broker.metadata;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/**
 * Picks the brokers for one group, given where all the others are. Different racks come first, then evenness within the topic,
 * since one topic may carry all the load, and then evenness over the cluster.
 */
final class Choices {
    /**
     * How much a swap lowers the sums of the squared counts. A plan takes only swaps that gain, and those sums cannot fall for
     * ever, so rebalancing ends.
     */
    private record Swap(int from, int to, int rackGain, int topicGain, int clusterGain) {
        static final Swap NONE = new Swap(0, 0, 0, 0, 0);
        static final Comparator<Swap> BY_GAIN =
                comparingInt(Swap::rackGain).thenComparingInt(Swap::topicGain).thenComparingInt(Swap::clusterGain);

        Swap orBetter(Swap other) {
            return BY_GAIN.compare(other, this) > 0 ? other : this;
        }
    }

    private final Metadata cluster;
    private final Liveness liveness;
    private final List<Integer> hosts;

    Choices(Metadata cluster, Liveness liveness) {
        this.cluster = cluster;
        this.liveness = liveness;
        hosts = cluster.hosts().stream().map(Member::id).toList();
    }

    /** The group with as many replicas as it should have, and none where it cannot stay. Empty if no broker has room. */
    Optional<List<Integer>> required(Draft draft) {
        int size = sizeOf(draft.group);
        List<Integer> brokers = new ArrayList<>(draft.brokers());
        brokers.retainAll(hosts);
        while (brokers.size() > size) {
            brokers.remove(leastNeeded(draft, brokers));
        }
        while (brokers.size() < size) {
            Optional<Integer> best = bestAddition(draft, brokers);
            if (best.isEmpty()) {
                return Optional.empty();
            }
            brokers.add(best.get());
        }
        for (Integer broker : List.copyOf(brokers)) {
            if (holdsUpMove(draft, broker)) {
                List<Integer> rest = without(brokers, broker);
                bestAddition(draft, rest)
                        .filter(liveness::isUp)
                        .ifPresent(other -> brokers.set(brokers.indexOf(broker), other));
            }
        }
        return Optional.of(brokers);
    }

    /** Swaps one replica for another on such a broker, if that spreads them better. */
    boolean spreadReplicas(Draft draft, IntPredicate mayGain) {
        Swap best = Swap.NONE;
        for (int to : hosts) {
            if (!mayGain.test(to) || !hasRoom(draft, draft.brokers(), to)) {
                continue;
            }
            // From the end, so that of equals a follower moves.
            for (int i = draft.brokers().size() - 1; i >= 0; i--) {
                int from = draft.brokers().get(i);
                List<Integer> rest = without(draft.brokers(), from);
                best = best.orBetter(new Swap(
                        from,
                        to,
                        rackMates(from, rest) - rackMates(to, rest),
                        draft.inTopic.replicas(from) - draft.inTopic.replicas(to) - 1,
                        draft.inCluster.replicas(from) - draft.inCluster.replicas(to) - 1));
            }
        }
        if (best.equals(Swap.NONE)) {
            return false;
        }
        List<Integer> brokers = new ArrayList<>(draft.brokers());
        brokers.set(brokers.indexOf(best.from()), best.to());
        draft.place(brokers);
        return true;
    }

    /** Two voters stop for either's fault, so the metadata goes from one straight to three. */
    private int sizeOf(PlacedGroup group) {
        if (group.topic() != null) {
            return group.topic().replicas();
        }
        if (hosts.size() < Metadata.FEWEST_FOR_A_FAULT) {
            return Math.min(group.shard().wanted().size(), hosts.size());
        }
        return hosts.stream()
                .mapToInt(host -> member(host).profile().metadataVoters())
                .filter(wish -> wish <= hosts.size())
                .reduce(Metadata.FEWEST_FOR_A_FAULT, Math::max);
    }

    /** A member that is merely down stays. A move would wait for ever for a newcomer, or for one of the few that remain. */
    private boolean holdsUpMove(Draft draft, int broker) {
        Shard shard = draft.group.shard();
        boolean gone = liveness.gone().contains(broker);
        return draft.isMoving()
                && (draft.isSettledOn(broker)
                        ? gone && shard.wanted().size() < shard.replicas().size()
                        : gone || liveness.full().contains(broker));
    }

    private Optional<Integer> bestAddition(Draft draft, List<Integer> brokers) {
        return hosts.stream()
                .filter(host -> hasRoom(draft, brokers, host))
                .min(comparing((Integer host) -> !liveness.isUp(host))
                        .thenComparingInt(host -> rackMates(host, brokers))
                        .thenComparing(host -> !draft.isHeldBy(host))
                        .thenComparing(host -> member(host).state())
                        .thenComparingInt(draft.inTopic::replicas)
                        .thenComparingInt(draft.inCluster::replicas));
    }

    private Integer leastNeeded(Draft draft, List<Integer> brokers) {
        return brokers.stream()
                .max(comparing((Integer broker) -> !liveness.isUp(broker))
                        .thenComparing(broker -> !draft.isSettledOn(broker))
                        .thenComparingInt(broker -> rackMates(broker, brokers))
                        .thenComparing(broker -> member(broker).state())
                        .thenComparing(broker -> brokers.indexOf(broker) > 0)
                        .thenComparingInt(draft.inTopic::replicas)
                        .thenComparingInt(draft.inCluster::replicas))
                .orElseThrow();
    }

    private boolean hasRoom(Draft draft, List<Integer> brokers, int host) {
        return !brokers.contains(host)
                && (draft.isSettledOn(host) || !liveness.full().contains(host))
                && draft.inCluster.replicas(host) < Placement.MAX_REPLICAS_PER_BROKER;
    }

    private int rackMates(int broker, List<Integer> others) {
        Member member = member(broker);
        return (int) others.stream()
                .filter(other -> other != broker && member(other).sharesRackWith(member))
                .count();
    }

    private Member member(int id) {
        return requireNonNull(cluster.member(id));
    }

    private static List<Integer> without(List<Integer> brokers, int broker) {
        List<Integer> rest = new ArrayList<>(brokers);
        rest.remove(Integer.valueOf(broker));
        return rest;
    }
}
