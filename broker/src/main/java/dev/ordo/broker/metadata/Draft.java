package dev.ordo.broker.metadata;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where a plan would put one group, and what that adds to the brokers' loads. */
final class Draft {
    /** How many replicas, and how many preferred leaders, each broker has of some groups. */
    static final class Tally {
        private final Map<Integer, Integer> replicas = new HashMap<>();
        private final Map<Integer, Integer> leaders = new HashMap<>();

        int replicas(int broker) {
            return replicas.getOrDefault(broker, 0);
        }

        int leaders(int broker) {
            return leaders.getOrDefault(broker, 0);
        }

        private void add(List<Integer> brokers, int sign) {
            brokers.forEach(broker -> replicas.merge(broker, sign, Integer::sum));
            leaders.merge(brokers.get(0), sign, Integer::sum);
        }
    }

    final PlacedGroup group;
    final Tally inTopic;
    final Tally inCluster;
    private final List<Integer> before;
    private List<Integer> brokers;

    Draft(PlacedGroup group, Tally inTopic, Tally inCluster) {
        this.group = group;
        this.inTopic = inTopic;
        this.inCluster = inCluster;
        before = Shard.brokersOf(group.shard().wanted());
        brokers = before;
        count(1);
    }

    /** The first should lead. */
    List<Integer> brokers() {
        return brokers;
    }

    int leader() {
        return brokers.get(0);
    }

    void place(List<Integer> changed) {
        count(-1);
        brokers = List.copyOf(changed);
        count(1);
    }

    boolean isChanged() {
        return !brokers.equals(before);
    }

    boolean isMoving() {
        return group.shard().move() != null;
    }

    boolean isHeldBy(int broker) {
        return Shard.brokersOf(group.shard().holders()).contains(broker);
    }

    /** Whether that broker was a member before any move that is under way. */
    boolean isSettledOn(int broker) {
        return Shard.brokersOf(group.shard().replicas()).contains(broker);
    }

    Relocation relocation() {
        return new Relocation(group.log(), group.shard().revision(), brokers);
    }

    private void count(int sign) {
        inTopic.add(brokers, sign);
        inCluster.add(brokers, sign);
    }
}
