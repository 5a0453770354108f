package dev.ordo.broker.metadata;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.raft.GroupSpec;
import dev.ordo.raft.RaftGroup;
import dev.ordo.raft.RaftHost;
import dev.ordo.raft.ReplicaId;
import dev.ordo.raft.peer.ClusterIdentity;
import dev.ordo.raft.peer.Formation;
import dev.ordo.raft.peer.Payload;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.Service;
import dev.ordo.storage.Membership;
import io.netty.buffer.ByteBufUtil;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** This broker's replica of the metadata. Every broker has one, and {@link Metadata#lineup} says which vote. */
public final class MetadataGroup {
    /**
     * What a broker starts from before it has read any entry.
     *
     * @param spec of its replica of the metadata
     */
    public record Founding(Membership membership, GroupSpec spec, Metadata metadata) {
        static Founding of(ClusterIdentity cluster, int brokerId, int incarnation) {
            List<Member> members = new ArrayList<>();
            cluster.founders().forEach((founder, directoryId) -> {
                ReplicaId replica = new ReplicaId(founder, ClusterIdentity.FIRST_INCARNATION, members.size() + 1);
                members.add(Member.founding(replica, directoryId));
            });
            Metadata metadata = Metadata.founding(members);
            ReplicaId self = incarnation == ClusterIdentity.FIRST_INCARNATION
                    ? requireNonNull(metadata.member(brokerId)).replica()
                    : new ReplicaId(brokerId, incarnation, incarnation);
            GroupSpec spec = new GroupSpec(NAME_PREFIX + cluster.id(), self, metadata.lineup(), GroupSpec.Pace.BRISK);
            return new Founding(cluster.membership(brokerId, incarnation), spec, metadata);
        }
    }

    static final String NAME_PREFIX = "metadata-";

    private static final int TIMEOUT_MILLIS = 2_000;

    private final int brokerId;
    private final RaftHost host;
    private final PeerNetwork network;
    private final List<Runnable> watchers = new CopyOnWriteArrayList<>();
    private volatile Metadata known = Metadata.NONE;
    private volatile @Nullable RaftGroup<Metadata> group;

    public MetadataGroup(int brokerId, RaftHost host, PeerNetwork network) {
        this.brokerId = brokerId;
        this.host = host;
        this.network = network;
        network.serve(
                Service.METADATA,
                (entry, reply) ->
                        proposeHere(ByteBufUtil.getBytes(entry)).thenRun(() -> reply.accept(Payload.of(new byte[0]))));
    }

    /** The beginning of the cluster that this directory founds by itself. */
    public static Founding alone(int brokerId, UUID directoryId) {
        ClusterIdentity cluster = ClusterIdentity.foundedBy(new TreeMap<>(Map.of(brokerId, directoryId)));
        return Founding.of(cluster, brokerId, ClusterIdentity.FIRST_INCARNATION);
    }

    /**
     * Opens the replica, which waits for the disk. Until then nothing is known and nothing can be confirmed. False while its
     * checkpoint is being repaired: try again.
     */
    public boolean open(Formation.Admission admission) {
        Founding founding = Founding.of(admission.cluster(), brokerId, admission.incarnation());
        if (!host.prepare(founding.spec())) {
            return false;
        }
        known = founding.metadata();
        group = host.open(founding.spec(), log -> new MetadataState(founding.metadata(), this::publish));
        changed();
        return true;
    }

    /** The watcher runs after each change, and must not block. */
    public void watch(Runnable watcher) {
        watchers.add(watcher);
    }

    public Optional<RaftGroup<?>> group() {
        return Optional.ofNullable(group);
    }

    /** What this broker has heard so far, which may be behind. It needs no quorum. */
    public Metadata known() {
        return known;
    }

    /** The metadata with everything that was committed before the call; empty if no majority confirms it in time. */
    public CompletableFuture<Optional<Metadata>> confirmed() {
        RaftGroup<Metadata> replica = group;
        return replica == null
                ? completedFuture(Optional.empty())
                : replica.readBarrier()
                        .handle((passed, failure) -> Optional.of(known).filter(m -> failure == null));
    }

    /** Makes one attempt, through the leader. The future ends normally either way: {@link #confirmed} tells what came of it. */
    public CompletableFuture<Void> propose(Change change) {
        byte[] entry = MetadataState.encode(change);
        ReplicaId leader = group().map(RaftGroup::leader).orElse(null);
        return leader == null || leader.broker() == brokerId
                ? proposeHere(entry)
                : settled(network.ask(leader.broker(), Service.METADATA, Payload.of(entry), TIMEOUT_MILLIS));
    }

    private CompletableFuture<Void> proposeHere(byte[] entry) {
        RaftGroup<Metadata> replica = group;
        return replica == null || !replica.isLeader()
                ? completedFuture(null)
                : settled(replica.propose(ByteBuffer.wrap(entry)));
    }

    private static CompletableFuture<Void> settled(CompletableFuture<?> attempt) {
        return attempt.<Void>handle((result, failure) -> null)
                .completeOnTimeout(null, TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void publish(Metadata metadata) {
        known = metadata;
        changed();
    }

    private synchronized void changed() {
        // Raft replays nothing until there is a leader. Only a checkpoint lets a restart without one know its topics.
        group().ifPresent(host::checkpoint);
        group().ifPresent(replica -> replica.aimFor(known.lineup()));
        known.members().forEach(member -> network.learn(member.id(), member.incarnation(), member.directoryId()));
        known.decommissioned().forEach(network::retire);
        watchers.forEach(Runnable::run);
    }
}
