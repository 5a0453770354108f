package dev.ordo.broker.cluster;

import dev.ordo.broker.core.Maintenance;
import dev.ordo.broker.metadata.Change;
import dev.ordo.broker.metadata.Member;
import dev.ordo.broker.metadata.Member.State;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Rebalancing;
import dev.ordo.broker.metadata.Safety;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RebalanceRequest;
import dev.ordo.protocol.RebalanceStatus;
import dev.ordo.raft.ReplicaId;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** Checks an operator's requests, and records them in the metadata. The {@link Mover}s do the work. */
public final class BrokerAdmin implements Maintenance, AutoCloseable {
    /** The follower of a busy leader is behind now and then, which is no reason to refuse. */
    private static final int LOOKS_AT_LAGGARDS = 8;

    private static final long LOOK_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long TIME_FOR_A_LOOK_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final MetadataRequests requests;
    private final Census census;
    private final Mover mover;

    public BrokerAdmin(MetadataGroup metadata, Census census, Mover mover) {
        requests = new MetadataRequests(metadata);
        this.census = census;
        this.mover = mover;
    }

    @Override
    public CompletableFuture<RebalanceStatus> drain(int broker) {
        return requests.run(deadline -> {
            Metadata cluster = requests.confirmed(deadline);
            while (member(cluster, broker).state() == State.ACTIVE) {
                checkDrain(cluster, broker, deadline);
                cluster = set(cluster, broker, State.DRAINED, deadline);
            }
            return mover.status().join();
        });
    }

    @Override
    public CompletableFuture<RebalanceStatus> undrain(int broker) {
        return requests.run(deadline -> {
            Metadata cluster = requests.confirmed(deadline);
            while (member(cluster, broker).state() != State.ACTIVE) {
                cluster = set(cluster, broker, State.ACTIVE, deadline);
            }
            return mover.status().join();
        });
    }

    @Override
    public CompletableFuture<RebalanceStatus> decommission(int broker) {
        return requests.run(deadline -> {
            Metadata cluster = requests.confirmed(deadline);
            while (!cluster.decommissioned().contains(broker)
                    && member(cluster, broker).state() != State.DECOMMISSIONING) {
                Safety.checkDecommission(cluster, broker, mover.liveness(cluster));
                cluster = set(cluster, broker, State.DECOMMISSIONING, deadline);
            }
            return mover.status().join();
        });
    }

    @Override
    public CompletableFuture<RebalanceStatus> rebalance(RebalanceRequest limits) {
        return requests.run(deadline -> {
            Metadata cluster = requests.confirmed(deadline);
            Rebalancing wanted;
            do {
                wanted = cluster.rebalancing().after(limits);
                cluster = requests.change(new Change.Rebalance(wanted), deadline);
            } while (!cluster.rebalancing().resultsFrom(wanted));
            return mover.status().join();
        });
    }

    @Override
    public void close() {
        requests.close();
    }

    private Metadata set(Metadata cluster, int broker, State state, Deadline deadline) {
        return requests.change(new Change.SetState(broker, state, cluster.nextReplicaNumber()), deadline);
    }

    private void checkDrain(Metadata cluster, int broker, Deadline deadline) {
        Safety.checkDrain(cluster, broker, replica -> census.isUp(replica.broker()));
        Set<ReplicaId> behind = laggards(cluster);
        for (int look = 1; ; look++) {
            try {
                Safety.checkDrain(
                        cluster, broker, replica -> census.isUp(replica.broker()) && !behind.contains(replica));
                return;
            } catch (ProblemException refusal) {
                if (look == LOOKS_AT_LAGGARDS || deadline.nanosLeft() < TIME_FOR_A_LOOK_NANOS) {
                    throw refusal;
                }
            }
            LockSupport.parkNanos(LOOK_GAP_NANOS);
            behind.retainAll(laggards(cluster));
        }
    }

    private Set<ReplicaId> laggards(Metadata cluster) {
        Census.Result result = census.take().join();
        return cluster.groups().stream()
                .filter(group -> !cluster.isLost(group.shard()))
                .flatMap(group -> result.doubtfulOf(group.shard().holders()).stream())
                .collect(Collectors.toCollection(HashSet::new));
    }

    private static Member member(Metadata cluster, int broker) {
        Member member = cluster.member(broker);
        if (member == null) {
            String fate =
                    cluster.decommissioned().contains(broker) ? "has been decommissioned" : "is not in this cluster";
            throw new ProblemException(
                    ErrorCode.NOT_FOUND,
                    "broker %d %s; the brokers are %s"
                            .formatted(
                                    broker,
                                    fate,
                                    cluster.members().stream().map(Member::id).toList()));
        }
        return member;
    }
}
