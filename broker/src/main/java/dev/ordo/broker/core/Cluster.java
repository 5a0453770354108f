package dev.ordo.broker.core;

import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.Message;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** The cluster as this broker sees it. */
public interface Cluster {
    /** Answers without a quorum too. */
    CompletableFuture<ClusterStatus> status();

    /** The same, naming only the topics that are visible. */
    default CompletableFuture<ClusterStatus> status(Predicate<String> visible) {
        return status();
    }

    /** Where clients reach each broker, by the metadata that this one has. Cheap. */
    default List<Message.Member> members() {
        return List.of();
    }

    /** Whether this broker should be sent traffic. */
    boolean ready();

    /** Empty until the cluster has formed. */
    Optional<UUID> clusterId();
}
