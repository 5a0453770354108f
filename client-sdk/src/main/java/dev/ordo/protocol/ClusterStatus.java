package dev.ordo.protocol;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The cluster as one broker sees it. The id is null until the cluster has formed. */
public record ClusterStatus(
        @Nullable UUID clusterId, boolean healthy, List<String> problems, List<BrokerStatus> brokers) {}
