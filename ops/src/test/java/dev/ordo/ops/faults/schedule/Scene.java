package dev.ordo.ops.faults.schedule;

import dev.ordo.ops.faults.cluster.BrokerProcess;
import dev.ordo.ops.faults.cluster.Cluster;
import dev.ordo.ops.faults.cluster.Operator;
import dev.ordo.ops.faults.history.History;
import dev.ordo.ops.faults.history.Log;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * What one fault works with.
 *
 * @param random its own, so that what it draws does not move the choices of later faults
 */
record Scene(Cluster cluster, History history, Waits waits, Losses losses, Random random) {
    <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    BrokerProcess anyBroker() {
        return anyOf(cluster.brokers());
    }

    List<BrokerProcess> brokers(int count) {
        List<BrokerProcess> all = new ArrayList<>(cluster.brokers());
        Collections.shuffle(all, random);
        return all.subList(0, count);
    }

    BrokerProcess anyBut(BrokerProcess broker) {
        return anyOf(allBut(broker));
    }

    List<BrokerProcess> allBut(BrokerProcess broker) {
        return cluster.brokers().stream().filter(other -> !other.equals(broker)).toList();
    }

    BrokerProcess leader() throws InterruptedException {
        return leaderOf(anyOf(Log.ALL));
    }

    /** Any broker, while the log has none. */
    BrokerProcess leaderOf(Log log) throws InterruptedException {
        BrokerProcess otherwise = anyBroker();
        return operator().leaderOf(log, random).orElse(otherwise);
    }

    Operator operator() {
        return cluster.operator();
    }

    void hold(int leastMillis, int mostMillis) throws InterruptedException {
        Thread.sleep(random.nextInt(leastMillis, mostMillis));
    }

    /** Mostly beyond the time in which brokers notice silence, and sometimes just short of it. */
    void holdSilence() throws InterruptedException {
        hold(1_000, 3_500);
    }

    void note(String event) {
        cluster.log().note(event);
    }
}
