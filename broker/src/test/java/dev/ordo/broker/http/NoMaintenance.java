package dev.ordo.broker.http;

import dev.ordo.broker.core.Maintenance;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RebalanceRequest;
import dev.ordo.protocol.RebalanceStatus;
import java.util.concurrent.CompletableFuture;

/** A cluster in which nothing can move. */
final class NoMaintenance implements Maintenance {
    @Override
    public CompletableFuture<RebalanceStatus> drain(int broker) {
        return unavailable();
    }

    @Override
    public CompletableFuture<RebalanceStatus> undrain(int broker) {
        return unavailable();
    }

    @Override
    public CompletableFuture<RebalanceStatus> decommission(int broker) {
        return unavailable();
    }

    @Override
    public CompletableFuture<RebalanceStatus> rebalance(RebalanceRequest limits) {
        return unavailable();
    }

    private static CompletableFuture<RebalanceStatus> unavailable() {
        return CompletableFuture.failedFuture(new ProblemException(ErrorCode.UNAVAILABLE, "nothing can move"));
    }
}
