package dev.ordo.raft;

import static java.util.stream.Collectors.toSet;

import com.alipay.sofa.jraft.NodeManager;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.RefillNeededException;
import dev.ordo.raft.peer.Service;
import dev.ordo.storage.CheckpointFile;
import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.DataDirectory;
import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.StorageException;
import dev.ordo.storage.journal.GroupLog;
import dev.ordo.storage.journal.Journal;
import dev.ordo.storage.journal.JournalOptions;
import dev.ordo.storage.log.Damage;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.ShardLogOptions;
import io.vertx.core.Vertx;
import io.vertx.core.internal.VertxInternal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** What all Raft groups on one broker share: the journal, the peer links and failure detection. Its methods block. */
public final class RaftHost implements AutoCloseable {
    static {
        NodeSettings.prepareJvm();
    }

    /** What the broker hears of. Called on any thread; return at once. */
    public interface Events {
        /** A write or fsync failed, or a state machine threw. The broker must stop. */
        void failed(Throwable cause);

        void journalWritten(int bytes, long nanos);

        /** This many records were copied from a peer, because its journal no longer held them or they were damaged here. */
        void copied(long records);

        void becameLeader();

        /** An entry that this broker proposed as that group's leader has been committed and applied. */
        default void committed(GroupSpec group) {}

        /** A replica dropped entries that a new leader did not have. */
        void truncated();

        void damageFound(DamagedPart part);

        void repaired(DamagedPart part);
    }

    private static final long RECENT_BYTES = 32 << 20;
    private static final long HAND_OVER_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final Vertx vertx;
    private final DataDirectory directory;
    private final PeerNetwork network;
    private final ShardLogOptions logOptions;
    private final Events events;
    private final OpenGroups groups = new OpenGroups();
    private final RecentBytes recent = new RecentBytes(RECENT_BYTES);
    private final EntriesInFlight inFlight = new EntriesInFlight();
    private final ApplyBacklog backlog = new ApplyBacklog();
    private final JournalLag journalLag = new JournalLag();
    private final JournalListener listener = new JournalListener();
    private final Checkpointer checkpointer;
    private final Journal journal;
    private final RangeCopies copies;
    private final Standings standings;
    private final CheckpointRepairs checkpointRepairs;
    private final Scrubber scrubber;
    private final Reclaimer reclaimer;
    private final ElectionPacer pacer;
    private final Conditions conditions;
    private volatile Set<Integer> removing = Set.of();

    /**
     * Recovers the journal, and starts to answer the peers' Raft requests.
     *
     * @throws RefillNeededException if the journal is damaged or gone
     */
    public RaftHost(
            int brokerId,
            Vertx vertx,
            DataDirectory directory,
            PeerNetwork network,
            long journalBytes,
            long segmentBytes,
            Events events) {
        this.vertx = vertx;
        this.directory = directory;
        this.network = network;
        this.events = events;
        logOptions = new ShardLogOptions(segmentBytes);
        checkpointer = new Checkpointer(groups, journalBytes);
        journal = openJournal(journalBytes);
        conditions = new Conditions(brokerId, network, directory.space()::isLow, journalLag::isStalled);
        copies = new RangeCopies(network, groups, events, directory.space()::isLow);
        standings = new Standings(brokerId, network, groups);
        checkpointRepairs = new CheckpointRepairs(network, groups, copies, logOptions, events);
        scrubber = new Scrubber(groups, events, this::fail);
        reclaimer = new Reclaimer(groups, checkpointer, copies, directory.space()::isLow, this::failUnlessRemoving);
        reclaimer.start();
        pacer = new ElectionPacer(network, groups);
        Inbound inbound = new Inbound(groups, pacer, conditions);
        network.serve(Service.RAFT_CONTROL, inbound);
        network.serve(Service.RAFT_ENTRIES, inbound);
        network.serve(Service.COPY, (request, reply) -> {
            switch (request.readByte()) {
                case RangeCopies.CHECKPOINT_REQUEST -> checkpointRepairs.serve(request, reply);
                case RangeCopies.STANDING_REQUEST -> standings.serve(request, reply);
                default -> copies.serve(request, reply);
            }
        });
    }

    /** Has each replica that is opened from now on checked for damage soon, and then with this pause between passes. */
    public void scrubEvery(Duration interval) {
        scrubber.every(interval);
    }

    /**
     * Whether a replica can be opened now. If it has lost its checkpoint, that is being repaired from a peer: ask again.
     * One thread prepares, opens and removes.
     */
    public boolean prepare(GroupSpec spec) {
        long firstIndex = journal.log(spec.self().number()).firstIndex();
        return checkpointRepairs.prepare(spec, directory.replica(spec.directory()), firstIndex);
    }

    /** How many replicas stay closed until a peer supplies a checkpoint. */
    public int replicasAwaitingRepair() {
        return checkpointRepairs.underWay();
    }

    /** Opens a replica that {@link #prepare} let through and that was not removed, from its checkpoint and the journal. */
    public <R> RaftGroup<R> open(GroupSpec spec, Function<ShardLog, StateMachine<R>> stateMachine) {
        if (isRemoved(spec.self().number())) {
            throw new IllegalStateException("Replica " + spec.directory() + " was removed for good");
        }
        Path path = directory.replica(spec.directory());
        CheckpointFile file = new CheckpointFile(path);
        Checkpoint.Stored stored = Checkpoint.Stored.load(file);
        GroupLog entries = journal.log(spec.self().number());
        String misfit = Checkpoint.Stored.misfit(stored, entries.firstIndex());
        if (misfit != null) {
            // Opening the log would delete the segments that the right checkpoint lists.
            throw new DamagedDataException(file.path() + " is " + misfit);
        }
        ShardLog log = ShardLog.open(path, logOptions, recent, stored == null ? null : stored.manifest());
        Checkpoints checkpoints = new Checkpoints(spec.self(), file, stored, log, copies);

        JournalVotes votes = new JournalVotes(entries);
        ApplyBacklog.Share share = backlog.new Share();
        NodeSettings.Storage storage =
                new NodeSettings.Storage(new JournalEntries(entries, share, listener), votes, checkpoints);
        NodeSettings settings = new NodeSettings(spec, storage, entries, network, inFlight);
        RaftGroup<R> group = new RaftGroup<>(spec, settings, votes, entries, log, checkpoints, conditions);
        settings.isSpared = broker -> conditions.isLowOnDisk(broker) && group.canSpareFullFollowers();
        GroupOwner owner = new GroupOwner(group);
        settings.setFsm(new Applier<>(stateMachine.apply(log), log, checkpoints, share, owner));

        Workers.register(
                spec.name(), ((VertxInternal) vertx).createEventLoopContext().nettyEventLoop());
        NodeManager.getInstance().addAddress(spec.self().peerId().getEndpoint());
        if (!group.node().init(settings)) {
            log.close();
            throw new StorageException(
                    "The checkpoint in %s does not fit the journal: files are missing or damaged.".formatted(path));
        }
        groups.add(group);
        pacer.opened(group);
        RangeRepair repair = new RangeRepair(group, copies, events, owner::failed);
        log.watch(repair::found);
        repair.found(Damage.RECORDS); // A copy may have left holes.
        scrubber.opened(group);
        return group;
    }

    /** Has the group store a checkpoint soon. Never blocks. */
    public void checkpoint(RaftGroup<?> group) {
        checkpointer.request(group);
    }

    /** The numbers of the replicas that have files here, open or not. */
    public Set<Integer> storedReplicas() {
        return directory.replicas().stream().map(GroupSpec::replicaNumberOf).collect(toSet());
    }

    public boolean isRemoved(int replicaNumber) {
        return journal.isRemoved(replicaNumber);
    }

    /** Deletes replicas, open or not, and leaves tombstones so that they can never come back empty. Safe to repeat. */
    public void remove(Set<Integer> replicaNumbers) {
        List<String> names = directory.replicas().stream()
                .filter(name -> replicaNumbers.contains(GroupSpec.replicaNumberOf(name)))
                .toList();
        // On a full disk their threads may be waiting for the very space that this will free.
        removing = Set.copyOf(replicaNumbers);
        directory.space().stopWaitingIn(names.stream().map(directory::replica).toList());
        checkpointRepairs.cancel(replicaNumbers);
        close(groups.all().stream()
                .filter(group -> replicaNumbers.contains(group.spec().self().number()))
                .toList());
        for (String name : names) {
            // Tombstone first: after a crash in between, the replica must not open with its files gone.
            journal.remove(GroupSpec.replicaNumberOf(name));
            directory.deleteReplica(name);
        }
    }

    public long journalBytes() {
        return journal.bytesOnDisk();
    }

    /** Whether this broker's journal is so far behind its followers' that it must take no more records. Never blocks. */
    public boolean isJournalBehind() {
        return journalLag.isFull();
    }

    /** Whether a write to the journal here is taking seconds. */
    public boolean hasStalledDisk() {
        return journalLag.isStalled();
    }

    public boolean isLowOnDisk(int brokerId) {
        return conditions.isLowOnDisk(brokerId);
    }

    /** While it is on, this broker's replicas give up the lead in {@link RaftGroup#steer}, and its peers offer them none. */
    public void drain(boolean on) {
        conditions.drain(on);
    }

    /**
     * Sets how many bytes a second this broker fetches from its peers; {@link Long#MAX_VALUE} for no limit.
     *
     * @param moving for the newcomers of moves
     * @param mending for replicas that are behind, refilled or damaged, which must not queue behind those
     */
    public void limitCopies(long moving, long mending) {
        copies.moving.limitTo(moving);
        copies.mending.limitTo(mending);
    }

    /** Asks replicas on any broker. Leaves out those that are closed, or do not answer within half a second. Never blocks. */
    public CompletableFuture<Map<ReplicaId, Standing>> standingsOf(List<ReplicaId> replicas) {
        return standings.of(replicas);
    }

    /** Gives every lead to another broker that can take it, and waits for that, for a few seconds at most. */
    public void handOverAll() {
        conditions.leave();
        long deadline = System.nanoTime() + HAND_OVER_NANOS;
        while (groups.all().stream().filter(RaftGroup::leave).count() > 0 && deadline - System.nanoTime() > 0) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
    }

    @Override
    public void close() {
        conditions.close();
        scrubber.close();
        reclaimer.close();
        checkpointRepairs.close();
        try {
            checkpointer.finish();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        pacer.close();
        close(List.copyOf(groups.all()));
        journal.close();
    }

    private Journal openJournal(long budgetBytes) {
        if (directory.hasLostJournal()) {
            throw new RefillNeededException("the journal is missing from " + directory.journal(), null);
        }
        long fileBytes = Math.min(JournalOptions.DEFAULT.fileBytes(), Long.highestOneBit(budgetBytes / 16));
        try {
            return Journal.open(directory.journal(), new JournalOptions(fileBytes, budgetBytes), recent, listener);
        } catch (DamagedDataException e) {
            throw JournalEntries.damaged(e);
        }
    }

    private void fail(Throwable cause) {
        // An fsync that is tried again can succeed without the pages that the first one lost.
        checkpointer.abandon();
        reclaimer.close();
        events.failed(cause);
    }

    private void failUnlessRemoving(RaftGroup<?> group, Throwable cause) {
        if (!removing.contains(group.spec().self().number())) {
            fail(cause);
        }
    }

    private void close(List<RaftGroup<?>> closing) {
        for (RaftGroup<?> group : closing) {
            groups.remove(group);
            group.node().shutdown();
        }
        try {
            for (RaftGroup<?> group : closing) {
                group.node().join();
                group.checkpoints().close();
                journalLag.forget(group.entries());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while replicas were closing", e);
        }
    }

    private final class JournalListener implements Journal.Listener, JournalEntries.Owner {
        @Override
        public void truncated() {
            events.truncated();
        }

        @Override
        public void checkpointNeeded(long replica) {
            RaftGroup<?> group = groups.withNumber((int) replica);
            if (group != null) {
                checkpointer.request(group);
            }
        }

        @Override
        public void written(int bytes, int changes, long nanos) {
            checkpointer.journalGrew(bytes, changes);
            events.journalWritten(bytes, nanos);
        }

        @Override
        public void failed(Throwable cause) {
            fail(cause instanceof DamagedDataException rot ? JournalEntries.damaged(rot) : cause);
        }
    }

    private final class GroupOwner implements Applier.Owner {
        private final RaftGroup<?> group;

        GroupOwner(RaftGroup<?> group) {
            this.group = group;
        }

        @Override
        public void established(long term) {
            group.established(term);
        }

        @Override
        public void leadershipChanged(boolean leading) {
            group.leadershipChanged(leading);
            pacer.leaderChanged(group);
            if (leading) {
                events.becameLeader();
            }
        }

        @Override
        public void appliedOwn(long index, int bytes) {
            journalLag.applied(group.entries(), index, bytes);
            events.committed(group.spec());
        }

        @Override
        public void followingChanged() {
            pacer.leaderChanged(group);
        }

        @Override
        public void failed(Throwable cause) {
            failUnlessRemoving(group, cause);
        }
    }
}
