package dev.ordo.protocol;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The cluster as one broker sees it.
 *
 * @param clusterId null until the cluster has formed
 * @param problems the reasons for the verdict, each with what to do about it
 * @param rebalance the moving of replicas and leaders; null if the broker cannot tell
 */
public record ClusterStatus(
        @Nullable UUID clusterId,
        boolean healthy,
        Verdict verdict,
        List<String> problems,
        List<BrokerStatus> brokers,
        Shards shards,
        @Nullable RebalanceStatus rebalance) {

    /** From best to worst. */
    public enum Verdict {
        HEALTHY,
        /** Every shard has a leader, but something needs attention. */
        @JsonEnumDefaultValue
        DEGRADED,
        /** The metadata or some shard has no leader. */
        UNAVAILABLE;

        @JsonValue
        public String jsonName() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Counts the Raft groups of all topics: shards, sequencers and the coordinators of consumer groups. */
    public record Shards(int total, int leaderless, int underReplicated) {}

    /** A cluster with no topics. */
    public ClusterStatus(@Nullable UUID clusterId, boolean healthy, List<String> problems, List<BrokerStatus> brokers) {
        this(
                clusterId,
                healthy,
                healthy ? Verdict.HEALTHY : Verdict.DEGRADED,
                problems,
                brokers,
                new Shards(0, 0, 0),
                null);
    }
}
