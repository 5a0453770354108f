package dev.ordo.broker.core;

import dev.ordo.protocol.RebalanceRequest;
import dev.ordo.protocol.RebalanceStatus;
import java.util.concurrent.CompletableFuture;

/**
 * What an operator can ask of the brokers. Each request is safe to repeat. Its future completes within 10 seconds, once the
 * cluster has taken the work on, and fails only with a {@code ProblemException}.
 */
public interface Maintenance {
    CompletableFuture<RebalanceStatus> drain(int broker);

    /** Also calls off a decommission that has not ended. */
    CompletableFuture<RebalanceStatus> undrain(int broker);

    CompletableFuture<RebalanceStatus> decommission(int broker);

    CompletableFuture<RebalanceStatus> rebalance(RebalanceRequest limits);
}
