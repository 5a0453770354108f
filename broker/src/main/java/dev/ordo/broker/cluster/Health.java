package dev.ordo.broker.cluster;

import dev.ordo.broker.core.Cluster;
import dev.ordo.broker.metadata.Member;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Shard;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.ClusterStatus.Verdict;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.RebalanceStatus;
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
    /** A status, and what else gauges show: all moves, visible or not, and the records that the replicas here lack. */
    public record Reading(ClusterStatus status, RebalanceStatus rebalance, boolean metadataHasLeader, long ownLag) {}

    private static final int MAX_PEER_PROBLEMS = 5;

    private final Formation formation;
    private final PeerNetwork network;
    private final RaftHost host;
    private final MetadataGroup metadata;
    private final Census census;
    private final BooleanSupplier ready;
    private final Supplier<CompletableFuture<RebalanceStatus>> moves;
    private volatile @Nullable Reading latest;

    public Health(
            Formation formation,
            PeerNetwork network,
            RaftHost host,
            MetadataGroup metadata,
            Census census,
            BooleanSupplier ready,
            BooleanSupplier badCredentials,
            Supplier<Traffic> traffic,
            Supplier<CompletableFuture<RebalanceStatus>> moves) {
        this.formation = formation;
        this.network = network;
        this.host = host;
        this.metadata = metadata;
        this.census = census;
        this.ready = ready;
        this.moves = moves;
        census.tells(() -> new BrokerReport.Vitals(
                ready.getAsBoolean(),
                isLowOnDisk(),
                host.hasStalledDisk(),
                host.replicasAwaitingRepair(),
                badCredentials.getAsBoolean(),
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
    public List<Message.Member> members() {
        return metadata.known().members().stream()
                .filter(member -> !member.url().isEmpty())
                .map(member -> new Message.Member(member.id(), member.url()))
                .toList();
    }

    @Override
    public Optional<UUID> clusterId() {
        return formation.cluster().map(ClusterIdentity::id);
    }

    @Override
    public CompletableFuture<ClusterStatus> status() {
        return status(topic -> true);
    }

    @Override
    public CompletableFuture<ClusterStatus> status(Predicate<String> visible) {
        Metadata known = metadata.known();
        return census.take().thenCombineAsync(moves.get(), (result, rebalance) -> {
            Diagnosis diagnosis = diagnose(known, result);
            List<String> problems = problems(diagnosis, visible);
            Verdict verdict = diagnosis.verdict(!problems.isEmpty());
            ClusterStatus status = new ClusterStatus(
                    clusterId().orElse(null),
                    verdict == Verdict.HEALTHY,
                    verdict,
                    problems,
                    known.members().stream()
                            .map(member -> statusOf(member, known, result))
                            .toList(),
                    diagnosis.shards(),
                    narrowed(rebalance, visible));
            latest = new Reading(status, rebalance, diagnosis.metadataHasLeader(), diagnosis.ownLag());
            return status;
        });
    }

    /** Whether this broker has too little disk space to take records. */
    public boolean isLowOnDisk() {
        return host.isLowOnDisk(census.brokerId());
    }

    /** What the last {@link #status} found. A scrape of the metrics asks for one first. */
    public Optional<Reading> latest() {
        return Optional.ofNullable(latest);
    }

    private Diagnosis diagnose(Metadata known, Census.Result result) {
        SortedMap<Integer, Boolean> up = new TreeMap<>();
        known.members().forEach(member -> up.put(member.id(), census.isUp(member.id())));
        List<Diagnosis.Group> groups = new ArrayList<>();
        for (Topic topic : known.topics()) {
            topic.raftGroups()
                    .forEach((index, placed) -> groups.add(
                            new Diagnosis.Group(topic.name(), index, placed.holders(), known.isLost(placed))));
        }
        return new Diagnosis(census.brokerId(), up, known.voters().holders(), groups, result);
    }

    private List<String> problems(Diagnosis diagnosis, Predicate<String> visible) {
        Stream<String> ofPeers = Stream.concat(network.refusals().stream(), formation.awaited().stream());
        return Stream.concat(ofPeers.limit(MAX_PEER_PROBLEMS), diagnosis.problems(visible).stream())
                .toList();
    }

    private BrokerStatus statusOf(Member member, Metadata known, Census.Result result) {
        BrokerReport report = result.reports().get(member.id());
        String state = switch (member.state()) {
            case ACTIVE -> "up";
            case DRAINED -> report == null || hasLeadToGive(member, known, result) ? "draining" : "drained";
            case DECOMMISSIONING -> "decommissioning";
        };
        return new BrokerStatus(
                member.id(),
                member.url(),
                census.isUp(member.id()) ? state : "down",
                member.version(),
                member.rack().isEmpty() ? null : member.rack(),
                report == null ? null : report.replicas().size(),
                report == null ? null : report.leaders(),
                report == null ? null : report.vitals().traffic());
    }

    /** The lead of a group of one replica has nowhere to go. */
    private static boolean hasLeadToGive(Member member, Metadata known, Census.Result result) {
        Stream<Shard> ofTopics = known.topics().stream().flatMap(topic -> topic.raftGroups().values().stream());
        return Stream.concat(Stream.of(known.voters()), ofTopics)
                .filter(group -> group.replicas().size() > 1)
                .flatMap(group -> result.leaderOf(group.holders()).stream())
                .anyMatch(leader -> leader.broker() == member.id());
    }

    private static RebalanceStatus narrowed(RebalanceStatus all, Predicate<String> visible) {
        return new RebalanceStatus(
                all.active(),
                all.pending(),
                all.moves().stream()
                        .filter(move -> move.topic().isEmpty() || visible.test(move.topic()))
                        .toList(),
                all.drained(),
                all.decommissioning(),
                all.waitingFor(),
                all.copyRate(),
                all.maxMoves());
    }
}
