package dev.ordo.broker.meters;

import dev.ordo.broker.cluster.Health;
import dev.ordo.broker.cluster.Health.Reading;
import dev.ordo.protocol.ClusterStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.ToLongFunction;

/** The numbers behind this broker's verdict. Every broker shows the whole cluster, so alerts outlive any of them. */
public final class ClusterMeters {
    private final Health health;
    private final MeterRegistry meters;

    private ClusterMeters(Health health, MeterRegistry meters) {
        this.health = health;
        this.meters = meters;
    }

    public static void register(Health health, MeterRegistry meters) {
        new ClusterMeters(health, meters).register();
    }

    private void register() {
        Gauge.builder("ordo.ready", () -> health.ready() ? 1 : 0)
                .description("1 if this broker has caught up and is not stopping")
                .register(meters);
        ofStatus("ordo.cluster.healthy", "1 if this broker finds nothing wrong", status -> status.healthy() ? 1 : 0);
        ofStatus(
                "ordo.cluster.brokers",
                "Members of the cluster",
                status -> status.brokers().size());
        ofStatus(
                "ordo.cluster.brokers.down",
                "Members that this broker has no connection to",
                status -> status.brokers().stream()
                        .filter(broker -> broker.state().equals("down"))
                        .count());
        ofStatus(
                "ordo.cluster.shards",
                "Raft groups of all topics",
                status -> status.shards().total());
        ofStatus(
                "ordo.cluster.shards.leaderless",
                "Raft groups of topics that have no leader which this broker can reach",
                status -> status.shards().leaderless());
        ofStatus(
                "ordo.cluster.shards.under.replicated",
                "Raft groups of topics whose leader has a follower that is down or behind",
                status -> status.shards().underReplicated());
        of(
                "ordo.cluster.metadata.has.leader",
                "1 if the metadata has a leader which this broker can reach",
                reading -> reading.metadataHasLeader() ? 1 : 0);
        of(
                "ordo.cluster.moves",
                "Raft groups whose replicas are moving",
                reading -> reading.rebalance().moves().size());
        of(
                "ordo.cluster.moves.pending",
                "Raft groups that have yet to start moving",
                reading -> reading.rebalance().pending());
        of(
                "ordo.replica.lag.records",
                "Records that the replicas on this broker lack, where they are not keeping up",
                Reading::ownLag);
    }

    private void ofStatus(String name, String description, ToLongFunction<ClusterStatus> value) {
        of(name, description, reading -> value.applyAsLong(reading.status()));
    }

    private void of(String name, String description, ToLongFunction<Reading> value) {
        Gauge.builder(
                        name,
                        () -> health.latest()
                                .map(reading -> (double) value.applyAsLong(reading))
                                .orElse(Double.NaN))
                .description(description)
                .register(meters);
    }
}
