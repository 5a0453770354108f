package dev.ordo.client;

import dev.ordo.client.transport.BrokerUrl;
import dev.ordo.client.transport.Deadline;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RebalanceRequest;
import dev.ordo.protocol.RebalanceStatus;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/**
 * Drains, decommissions and rebalances brokers. Each request is safe to repeat, and returns once the cluster has taken the work
 * on. One that would cost a quorum fails with the code {@code unsafe_operation} and the reason.
 *
 * <pre>{@code
 * ordo.maintenance().decommission(3);
 * ordo.maintenance().await(Duration.ofHours(1));
 * }</pre>
 */
public final class Maintenance {
    private static final long POLL_NANOS = Duration.ofMillis(100).toNanos();

    private final Session session;

    Maintenance(Session session) {
        this.session = session;
    }

    /** Has a broker give up the lead of every shard, so that it can be stopped. It keeps its replicas. */
    public RebalanceStatus drain(int broker) {
        return ask(broker, "drain");
    }

    /** Lets a broker lead again. It also calls off a decommission that has not ended. */
    public RebalanceStatus undrain(int broker) {
        return ask(broker, "undrain");
    }

    /** Moves a broker's replicas to the others, whether it is up or down, and then removes it from the cluster for good. */
    public RebalanceStatus decommission(int broker) {
        learnBrokers(); // It may be the only one that this client knows.
        return ask(broker, "decommission");
    }

    /** Spreads replicas and leaders evenly, over racks first. */
    public RebalanceStatus rebalance() {
        return rebalance(new RebalanceRequest(null, null));
    }

    /** Does what {@link #rebalance()} does, and sets the limits of all moves from now on. */
    public RebalanceStatus rebalance(RebalanceRequest limits) {
        return post("/v1/cluster/rebalance", limits);
    }

    /** What is moving, and what is left to move. */
    public RebalanceStatus status() {
        return Objects.requireNonNull(clusterStatus().rebalance());
    }

    /** Waits until nothing is left to move. Fails with the code {@code timeout} otherwise, and the moves go on. */
    public void await(Duration limit) {
        awaitUntil(limit, cluster -> Objects.requireNonNull(cluster.rebalance()).settled());
    }

    /** Like {@link #await}, until the cluster's status passes a test of the caller's, which can also show progress. */
    public ClusterStatus awaitUntil(Duration limit, Predicate<ClusterStatus> done) {
        Deadline deadline = Deadline.after(limit);
        ClusterStatus status = clusterStatus();
        while (!done.test(status)) {
            if (deadline.hasPassed() || Thread.currentThread().isInterrupted()) {
                throw OrdoException.of(Problem.of(
                        ErrorCode.TIMEOUT, "the wait has ended, but the cluster's work has not: it goes on by itself"));
            }
            LockSupport.parkNanos(POLL_NANOS);
            status = clusterStatus();
        }
        return status;
    }

    private void learnBrokers() {
        clusterStatus().brokers().stream()
                .filter(broker -> !broker.url().isEmpty() && !broker.state().equals("down"))
                .map(BrokerStatus::url)
                .flatMap(url -> BrokerUrl.parseAll(url).stream())
                .forEach(session.admin()::learn);
    }

    private ClusterStatus clusterStatus() {
        return OrdoException.typed(session.admin()::status);
    }

    private RebalanceStatus ask(int broker, String verb) {
        return post("/v1/brokers/" + broker + "/" + verb, Map.of());
    }

    private RebalanceStatus post(String path, Object body) {
        try {
            return session.admin().change("POST", path, body, RebalanceStatus.class);
        } catch (ProblemException e) {
            throw OrdoException.of(e.problem());
        }
    }
}
