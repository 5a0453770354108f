package dev.ordo.broker.cluster;

import dev.ordo.broker.metadata.Liveness;
import dev.ordo.broker.metadata.Member;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MovePlan;
import dev.ordo.broker.metadata.PlacedGroup;
import dev.ordo.broker.metadata.Shard;
import dev.ordo.protocol.RebalanceRequest;
import dev.ordo.protocol.RebalanceStatus;
import dev.ordo.protocol.Units;
import dev.ordo.raft.RaftHost;
import dev.ordo.raft.ReplicaId;
import dev.ordo.raft.Standing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what is moving, how far it has got, and what is left. Any broker can, with no quorum too. */
final class MoveProgress {
    /** What follows from the metadata, which is costly to work out for many shards. */
    private record Outlook(Metadata known, Liveness liveness, List<PlacedGroup> underWay, int pending, boolean still) {
        static Outlook of(Metadata known, Liveness liveness) {
            MovePlan plan = new MovePlan(known, liveness);
            return new Outlook(known, liveness, plan.underWay(), plan.pending(), plan.isStill());
        }
    }

    private static final String UNCONFIRMED = "This broker cannot confirm that its metadata is the latest";

    private final RaftHost host;
    private volatile @Nullable Outlook latest;

    MoveProgress(RaftHost host) {
        this.host = host;
    }

    /** It plans on the caller's thread. */
    CompletableFuture<RebalanceStatus> status(Metadata known, boolean confirmed, Liveness liveness, long copyRate) {
        Outlook outlook = outlook(known, liveness);
        List<ReplicaId> involved = outlook.underWay().stream()
                .flatMap(group -> group.shard().holders().stream())
                .toList();
        return host.standingsOf(involved).thenApply(standings -> status(outlook, confirmed, standings, copyRate));
    }

    private Outlook outlook(Metadata known, Liveness liveness) {
        Outlook outlook = latest;
        if (outlook == null || outlook.known() != known || !outlook.liveness().equals(liveness)) {
            outlook = Outlook.of(known, liveness);
            latest = outlook;
        }
        return outlook;
    }

    private static RebalanceStatus status(
            Outlook outlook, boolean confirmed, Map<ReplicaId, Standing> standings, long copyRate) {
        Metadata known = outlook.known();
        List<Integer> decommissioning = brokersIn(Member.State.DECOMMISSIONING, known);
        boolean active = outlook.pending() > 0 || !outlook.underWay().isEmpty() || !decommissioning.isEmpty();
        List<String> obstacles = active && outlook.still() ? obstacles(known, outlook.liveness()) : List.of();
        return new RebalanceStatus(
                active,
                outlook.pending(),
                outlook.underWay().stream().map(group -> move(group, standings)).toList(),
                brokersIn(Member.State.DRAINED, known),
                decommissioning,
                confirmed || !obstacles.isEmpty() ? obstacles : List.of(UNCONFIRMED),
                copyRate == Long.MAX_VALUE ? RebalanceRequest.UNLIMITED : Units.formatSize(copyRate),
                known.rebalancing().maxMoves());
    }

    private static RebalanceStatus.Move move(PlacedGroup group, Map<ReplicaId, Standing> standings) {
        Shard shard = group.shard();
        List<Standing> answered = shard.holders().stream()
                .flatMap(replica -> Stream.ofNullable(standings.get(replica)))
                .toList();
        long start = answered.stream().mapToLong(Standing::startOffset).max().orElse(0);
        long end = answered.stream().mapToLong(Standing::nextOffset).max().orElse(0);
        long copied = shard.newcomers().stream()
                .map(standings::get)
                .mapToLong(standing -> standing == null ? 0 : standing.nextOffset())
                .min()
                .orElse(end);
        return new RebalanceStatus.Move(
                group.topic() == null ? "" : group.topic().name(),
                group.part(),
                Shard.brokersOf(shard.replicas()),
                Shard.brokersOf(shard.wanted()),
                Math.max(0, copied - start),
                end - start);
    }

    private static List<String> obstacles(Metadata known, Liveness liveness) {
        List<String> obstacles = new ArrayList<>();
        for (Member member : known.members()) {
            if (member.state() != Member.State.DECOMMISSIONING && !liveness.isUp(member.id())) {
                obstacles.add("Broker %d is down: start it, or decommission it".formatted(member.id()));
            } else if (liveness.full().contains(member.id())) {
                obstacles.add("Broker %d is low on disk space: free some, or add a broker".formatted(member.id()));
            } else if (member.state() == Member.State.DRAINED) {
                obstacles.add("Broker %d is drained: undrain it".formatted(member.id()));
            }
        }
        return obstacles.isEmpty()
                ? List.of("What is left has no majority, or no broker with room: see the cluster's health")
                : obstacles;
    }

    private static List<Integer> brokersIn(Member.State state, Metadata known) {
        return known.members().stream()
                .filter(member -> member.state() == state)
                .map(Member::id)
                .toList();
    }
}
