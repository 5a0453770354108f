package dev.ordo.broker.cluster;

import dev.ordo.broker.core.Cluster;
import dev.ordo.broker.metadata.Member;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.ClusterStatus.Verdict;
import dev.ordo.protocol.Traffic;
import dev.ordo.raft.RaftHost;
import dev.ordo.raft.peer.ClusterIdentity;
import dev.ordo.raft.peer.Formation;
import dev.ordo.raft.peer.PeerNetwork;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cluster's state, from what this broker can see. It needs no quorum. */
public final class Health implements Cluster {
    /** A status, and two more things that gauges show: {@code ownLag} is the records that the replicas here lack. */
    public record Reading(ClusterStatus status, boolean metadataHasLeader, long ownLag) {}

    private static final int MAX_PEER_PROBLEMS = 5;

    private final Formation formation;
    private final PeerNetwork network;
    private final MetadataGroup metadata;
    private final Census census;
    private final BooleanSupplier ready;
    private volatile @Nullable Reading latest;

    public Health(
            Formation formation,
            PeerNetwork network,
            RaftHost host,
            MetadataGroup metadata,
            Census census,
            BooleanSupplier ready) {
        this(formation, network, host, metadata, census, ready, () -> Traffic.NONE);
    }

    public Health(
            Formation formation,
            PeerNetwork network,
            RaftHost host,
            MetadataGroup metadata,
            Census census,
            BooleanSupplier ready,
            Supplier<Traffic> traffic) {
        this.formation = formation;
        this.network = network;
        this.metadata = metadata;
        this.census = census;
        this.ready = ready;
        census.tells(() -> new BrokerReport.Vitals(
                ready.getAsBoolean(),
                host.isLowOnDisk(census.brokerId()),
                false,
                host.replicasAwaitingRepair(),
                traffic.get()));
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
        return status(topic -> true);
    }

    public CompletableFuture<ClusterStatus> status(Predicate<String> visible) {
        Metadata known = metadata.known();
        return census.take().thenApplyAsync(result -> {
            Reading reading = read(known, result, visible);
            latest = reading;
            return reading.status();
        });
    }

    /** What the last {@link #status} found. A scrape of the metrics asks for one first. */
    public Optional<Reading> latest() {
        return Optional.ofNullable(latest);
    }

    private Reading read(Metadata known, Census.Result result, Predicate<String> visible) {
        SortedMap<Integer, Boolean> up = new TreeMap<>();
        List<BrokerStatus> brokers = new ArrayList<>();
        for (Member member : known.members()) {
            boolean isUp = census.isUp(member.id());
            up.put(member.id(), isUp);
            brokers.add(withReport(statusOf(member, isUp), result.reports().get(member.id())));
        }
        Diagnosis diagnosis =
                new Diagnosis(census.brokerId(), up, known.lineup().voters(), groupsOf(known), result);
        List<String> problems = Stream.concat(
                        Stream.concat(network.refusals().stream(), formation.awaited().stream())
                                .limit(MAX_PEER_PROBLEMS),
                        diagnosis.problems(visible).stream())
                .toList();
        Verdict verdict = diagnosis.verdict(!problems.isEmpty());
        ClusterStatus status = new ClusterStatus(
                clusterId().orElse(null), verdict == Verdict.HEALTHY, verdict, problems, brokers, diagnosis.shards());
        return new Reading(status, diagnosis.metadataHasLeader(), diagnosis.ownLag());
    }

    private static BrokerStatus withReport(BrokerStatus broker, @Nullable BrokerReport report) {
        if (report == null) {
            return broker;
        }
        return new BrokerStatus(
                broker.id(),
                broker.url(),
                broker.state(),
                broker.version(),
                broker.rack(),
                report.replicas().size(),
                (int) report.replicas().stream()
                        .filter(BrokerReport.Held::leads)
                        .count(),
                report.vitals().traffic());
    }

    private static List<Diagnosis.Group> groupsOf(Metadata known) {
        List<Diagnosis.Group> groups = new ArrayList<>();
        for (Topic topic : known.topics()) {
            topic.raftGroups()
                    .forEach((index, placed) -> groups.add(
                            new Diagnosis.Group(topic.name(), index, placed.replicas(), known.isLost(placed))));
        }
        return groups;
    }
}
