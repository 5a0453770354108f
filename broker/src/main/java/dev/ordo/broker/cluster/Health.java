package dev.ordo.broker.cluster;

import dev.ordo.broker.core.Cluster;
import dev.ordo.broker.metadata.Member;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Shard;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.LogId;
import dev.ordo.raft.RaftHost;
import dev.ordo.raft.ReplicaId;
import dev.ordo.raft.peer.ClusterIdentity;
import dev.ordo.raft.peer.Formation;
import dev.ordo.raft.peer.PeerNetwork;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** The cluster's state in words, from what this broker can see. It needs no quorum. */
public final class Health implements Cluster {
    private static final int NAMED_SHARDS = 5;

    private final Formation formation;
    private final PeerNetwork network;
    private final RaftHost host;
    private final MetadataGroup metadata;
    private final Census census;
    private final BooleanSupplier ready;

    public Health(
            Formation formation,
            PeerNetwork network,
            RaftHost host,
            MetadataGroup metadata,
            Census census,
            BooleanSupplier ready) {
        this.formation = formation;
        this.network = network;
        this.host = host;
        this.metadata = metadata;
        this.census = census;
        this.ready = ready;
    }

    static BrokerStatus statusOf(Member member, boolean up) {
        return new BrokerStatus(member.id(), member.url(), up ? "up" : "down", member.version());
    }

    @Override
    public boolean ready() {
        return ready.getAsBoolean();
    }

    @Override
    public Optional<UUID> clusterId() {
        return formation.cluster().map(ClusterIdentity::id);
    }

    @Override
    public CompletableFuture<ClusterStatus> status() {
        Metadata known = metadata.known();
        return census.take().thenApply(leaders -> {
            List<String> problems = problems(known, leaders);
            List<BrokerStatus> brokers = known.members().stream()
                    .map(member -> statusOf(member, census.isUp(member.id())))
                    .toList();
            return new ClusterStatus(clusterId().orElse(null), problems.isEmpty(), problems, brokers);
        });
    }

    private List<String> problems(Metadata known, Census.Result leaders) {
        List<String> problems = new ArrayList<>(network.refusals());
        problems.addAll(formation.awaited());
        for (Member member : known.members()) {
            if (!census.isUp(member.id())) {
                problems.add("Broker %d is down".formatted(member.id()));
            } else if (host.isLowOnDisk(member.id())) {
                problems.add("Broker %d is low on disk space".formatted(member.id()));
            } else if (member.url().isEmpty()) {
                problems.add("Broker %d is starting".formatted(member.id()));
            }
        }
        List<ReplicaId> holders = known.lineup().voters();
        if (leaders.leaderOf(holders).isEmpty()) {
            problems.add("The metadata has no leader, so topics cannot be created or deleted");
        } else if (leaders.hasLaggards(holders)) {
            problems.add("The metadata has a replica that is down or behind");
        }
        shards(known, "lost with the disks of their brokers", known::isLost).ifPresent(problems::add);
        shards(
                        known,
                        "with no leader",
                        shard -> !known.isLost(shard)
                                && leaders.leaderOf(shard.replicas()).isEmpty())
                .ifPresent(problems::add);
        shards(known, "with a replica that is down or behind", shard -> leaders.hasLaggards(shard.replicas()))
                .ifPresent(problems::add);
        return problems;
    }

    /** As in "7 shards with no leader: orders/0, orders/3, ...". */
    private static Optional<String> shards(Metadata known, String trouble, Predicate<Shard> affected) {
        List<String> names = new ArrayList<>();
        for (Topic topic : known.topics()) {
            topic.raftGroups().forEach((shard, placed) -> {
                if (affected.test(placed)) {
                    names.add(topic.name() + "/" + (shard == LogId.COORDINATOR ? "groups" : shard));
                }
            });
        }
        if (names.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of("%d %s %s: %s%s"
                .formatted(
                        names.size(),
                        names.size() == 1 ? "shard" : "shards",
                        trouble,
                        String.join(", ", names.subList(0, Math.min(NAMED_SHARDS, names.size()))),
                        names.size() > NAMED_SHARDS ? ", ..." : ""));
    }
}
