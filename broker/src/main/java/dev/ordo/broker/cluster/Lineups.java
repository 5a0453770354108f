package dev.ordo.broker.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.core.Replica;
import dev.ordo.broker.metadata.Change;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.PlacedGroup;
import dev.ordo.broker.metadata.Safety;
import dev.ordo.broker.metadata.Shard;
import dev.ordo.protocol.LogId;
import dev.ordo.raft.Aim;
import dev.ordo.raft.RaftGroup;
import dev.ordo.raft.RaftHost;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;

/** Brings the groups that this broker leads to the lineups that the metadata wants, and reports the moves that are done. */
final class Lineups {
    private final RaftHost host;
    private final MetadataGroup metadata;
    private final LocalReplicas replicas;
    private final IntPredicate isUp;
    private final Set<LogId> stepping = ConcurrentHashMap.newKeySet();

    Lineups(RaftHost host, MetadataGroup metadata, LocalReplicas replicas, IntPredicate isUp) {
        this.host = host;
        this.metadata = metadata;
        this.replicas = replicas;
        this.isUp = isUp;
    }

    /** The groups that are moving, whoever leads them, and those led here that lack their lineup, as after a refill. */
    List<PlacedGroup> unsettled(Metadata known) {
        return known.groups().stream()
                .filter(placed -> placed.shard().move() != null
                        || led(placed.log())
                                .filter(group -> !group.has(known.aimOf(placed).lineup()))
                                .isPresent())
                .toList();
    }

    /** Starts the group's next step, if it is led here and the last one has ended. Never blocks. */
    void advance(PlacedGroup placed, Metadata known) {
        RaftGroup<?> group = led(placed.log()).orElse(null);
        Aim wanted = known.aimOf(placed);
        boolean moving = placed.shard().move() != null;
        if (group == null || (!moving && group.has(wanted.lineup())) || !stepping.add(placed.log())) {
            return;
        }
        group.approach(wanted, () -> isLatest(placed, known))
                .thenCompose(arrived -> arrived && moving ? canLetGo(placed.shard(), known) : completedFuture(false))
                .thenCompose(done -> done
                        ? metadata.propose(new Change.FinishMove(
                                placed.log(), placed.shard().revision()))
                        : completedFuture(null))
                .whenComplete((done, failure) -> stepping.remove(placed.log()));
    }

    private Optional<RaftGroup<?>> led(LogId log) {
        Optional<RaftGroup<?>> group = log.equals(PlacedGroup.METADATA)
                ? metadata.group()
                : Optional.ofNullable(replicas.reached(log)).map(Replica::group);
        return group.filter(RaftGroup::isLeader);
    }

    private CompletableFuture<Boolean> isLatest(PlacedGroup placed, Metadata known) {
        return metadata.confirmed()
                .thenApply(confirmed -> confirmed
                        .filter(latest -> placed.shard().equals(latest.placementOf(placed.log()))
                                && known.aimOf(placed).equals(latest.aimOf(placed)))
                        .isPresent());
    }

    private CompletableFuture<Boolean> canLetGo(Shard shard, Metadata known) {
        return host.standingsOf(shard.wanted()).thenApply(standings -> Safety.canLetGo(known, shard, isUp, standings));
    }
}
