package dev.ordo.broker.cluster;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toSet;

import dev.ordo.broker.metadata.Change;
import dev.ordo.broker.metadata.Liveness;
import dev.ordo.broker.metadata.Member;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.MovePlan;
import dev.ordo.broker.metadata.PlacedGroup;
import dev.ordo.protocol.RebalanceStatus;
import dev.ordo.raft.RaftGroup;
import dev.ordo.raft.RaftHost;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * This broker's part in moving replicas. While it leads the metadata, it starts what the {@link MovePlan} says. For the groups
 * that it leads, it carries the moves out. It has a thread of its own, because the caretaker's can wait long for the disk.
 */
public final class Mover implements AutoCloseable {
    private static final int ROUND_MILLIS = 50;
    private static final int CONFIRM_MILLIS = 300;
    /** Looking at every group is too costly for each round. */
    private static final int ROUNDS_PER_SURVEY = 10;
    /** A broker that is back sooner resumes its copies. Otherwise the moves to it are turned elsewhere. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);

    private record Decision(Metadata known, Liveness liveness, Optional<Change> change) {}

    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, new DefaultThreadFactory("ordo-mover", true), new ThreadPoolExecutor.DiscardPolicy());
    private final long ownCopyRate;
    private final RaftHost host;
    private final MetadataGroup metadata;
    private final Census census;
    private final Lineups lineups;
    private final MoveProgress progress;
    private final Map<Integer, Long> downSinceNanos = new ConcurrentHashMap<>();

    // These belong to the thread.
    private long rounds;
    private @Nullable Metadata surveyed;
    private List<PlacedGroup> unsettled = List.of();
    private @Nullable Decision decision;
    private CompletableFuture<Void> proposal = completedFuture(null);

    /** @param copyRate this broker's setting, in bytes a second */
    public Mover(
            long copyRate,
            RaftHost host,
            MetadataGroup metadata,
            LocalReplicas replicas,
            Census census,
            Consumer<Throwable> failed) {
        ownCopyRate = copyRate;
        this.host = host;
        this.metadata = metadata;
        this.census = census;
        lineups = new Lineups(host, metadata, replicas, census::isUp);
        progress = new MoveProgress(host);
        followSettings();
        metadata.watch(this::followSettings);
        thread.scheduleWithFixedDelay(
                Caretaker.reporting(this::round, failed), ROUND_MILLIS, ROUND_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Takes under a second, and needs no quorum. */
    public CompletableFuture<RebalanceStatus> status() {
        return metadata.confirmed()
                .completeOnTimeout(Optional.empty(), CONFIRM_MILLIS, TimeUnit.MILLISECONDS)
                .thenComposeAsync(confirmed -> {
                    Metadata known = metadata.known();
                    return progress.status(known, confirmed.isPresent(), liveness(known), copyRate(known));
                });
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    Liveness liveness(Metadata known) {
        Set<Integer> up = new HashSet<>();
        Set<Integer> gone = new HashSet<>();
        long now = System.nanoTime();
        for (Member member : known.members()) {
            if (census.isUp(member.id())) {
                up.add(member.id());
                downSinceNanos.remove(member.id());
            } else if (now - downSinceNanos.computeIfAbsent(member.id(), id -> now) > PATIENCE_NANOS) {
                gone.add(member.id());
            }
        }
        return new Liveness(up, gone, up.stream().filter(host::isLowOnDisk).collect(toSet()));
    }

    private void followSettings() {
        Metadata known = metadata.known();
        Member self = known.member(census.brokerId());
        host.drain(self != null && self.state() != Member.State.ACTIVE);
        // Slowing a rebalance down must not keep a replica that the cluster counts on behind for longer.
        host.limitCopies(copyRate(known), Math.max(copyRate(known), ownCopyRate));
    }

    private long copyRate(Metadata known) {
        return requireNonNullElse(known.rebalancing().copyRate(), ownCopyRate);
    }

    private void round() {
        Metadata known = metadata.known();
        if (known != surveyed || ++rounds % ROUNDS_PER_SURVEY == 0) {
            unsettled = lineups.unsettled(known);
            surveyed = known;
        }
        unsettled.forEach(group -> lineups.advance(group, known));
        Liveness liveness = liveness(known);
        if (proposal.isDone() && metadata.group().filter(RaftGroup::isLeader).isPresent()) {
            if (decision == null
                    || decision.known() != known
                    || !decision.liveness().equals(liveness)) {
                decision = new Decision(known, liveness, new MovePlan(known, liveness).next());
            }
            decision.change().ifPresent(change -> proposal = metadata.propose(change));
        }
    }
}
