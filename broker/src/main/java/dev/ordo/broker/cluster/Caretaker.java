package dev.ordo.broker.cluster;

import dev.ordo.broker.core.Logs;
import dev.ordo.broker.metadata.Change;
import dev.ordo.broker.metadata.Member;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.raft.RaftGroup;
import dev.ordo.raft.ReplicaId;
import dev.ordo.raft.peer.Formation;
import dev.ordo.raft.peer.PeerNetwork;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The one thread that moves this broker toward what the metadata asks of it. Every step is safe to repeat, and is
 * repeated until it holds, so a crash or a lost message at any point needs no handling of its own.
 */
public final class Caretaker implements AutoCloseable {
    private static final int STARTING_RETRY_MILLIS = 25;
    private static final int TIDY_MILLIS = 500;
    /** A broker that has just started is still replaying its journal, and would be slow to take the lead. */
    private static final long SETTLING_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, new DefaultThreadFactory("ordo-caretaker", true), new ThreadPoolExecutor.DiscardPolicy());
    private final Member.Profile profile;
    private final PeerNetwork network;
    private final MetadataGroup metadata;
    private final LocalReplicas replicas;
    private final Logs logs;
    private final TopicAdmin topics;
    private final Consumer<Throwable> failed;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final Map<Integer, Long> upSinceNanos = new ConcurrentHashMap<>();
    private final Set<RaftGroup<?>> caughtUp = ConcurrentHashMap.newKeySet();
    private final Set<UUID> deletesUnderWay = ConcurrentHashMap.newKeySet();

    public Caretaker(
            Member.Profile profile,
            MetadataGroup metadata,
            LocalReplicas replicas,
            Logs logs,
            TopicAdmin topics,
            PeerNetwork network,
            Consumer<Throwable> failed) {
        this.profile = profile;
        this.network = network;
        this.metadata = metadata;
        this.replicas = replicas;
        this.logs = logs;
        this.topics = topics;
        this.failed = failed;
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        network.watch(broker -> upSinceNanos.put(broker, System.nanoTime()));
        metadata.watch(() -> thread.execute(step(this::followMetadata)));
    }

    public void start(Formation.Admission admission) {
        thread.execute(step(() -> openMetadata(admission)));
        thread.scheduleWithFixedDelay(step(this::tidy), TIDY_MILLIS, TIDY_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Completes once this broker has announced itself, and each of its replicas has caught up with its leader. */
    public CompletableFuture<Void> ready() {
        return ready;
    }

    /** Waits for the step under way, which may be opening or removing replicas. */
    @Override
    public void close() {
        thread.shutdown();
        try {
            thread.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void openMetadata(Formation.Admission admission) {
        if (metadata.open(admission)) {
            catchUp();
        } else {
            thread.schedule(step(() -> openMetadata(admission)), STARTING_RETRY_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private void followMetadata() {
        replicas.reconcile(logs);
        replicas.sealDeleted();
    }

    private void catchUp() {
        ownEntry()
                .filter(own -> !isAnnounced(own))
                .map(own -> metadata.propose(new Change.Announce(own.replica(), profile)))
                .orElseGet(() -> CompletableFuture.completedFuture(null))
                .thenComposeAsync(
                        done -> CompletableFuture.allOf(awaited()
                                .filter(this::hasItsVote)
                                .map(group -> group.readBarrier().thenRun(() -> caughtUp.add(group)))
                                .toArray(CompletableFuture[]::new)),
                        thread)
                .whenComplete((all, behind) -> thread.execute(step(this::checkReady)));
    }

    private void checkReady() {
        // The metadata that we have just caught up with may place more replicas here.
        replicas.reconcile(logs);
        if (ownEntry().filter(this::isAnnounced).isPresent()
                && awaited().findAny().isEmpty()
                && metadata.group().filter(this::hasItsVote).isPresent()) {
            caughtUp.clear();
            ready.complete(null);
        } else {
            thread.schedule(step(this::catchUp), STARTING_RETRY_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    /** No group counts on a replica that a move is still filling, or is taking away. */
    private Stream<RaftGroup<?>> awaited() {
        return replicas.groups().filter(group -> !group.isInTransit() && !caughtUp.contains(group));
    }

    /** A replica that is being refilled passes read barriers as a learner. Of the metadata, most brokers stay learners. */
    private boolean hasItsVote(RaftGroup<?> group) {
        boolean learns = metadata.group().equals(Optional.of(group))
                && !metadata.known().voters().keeps(group.spec().self());
        return learns || group.hasVote();
    }

    /** Empty while a new incarnation has not yet heard of itself. */
    private Optional<Member> ownEntry() {
        return metadata.group()
                .flatMap(group -> metadata.known().members().stream()
                        .filter(member -> member.replica().equals(group.spec().self()))
                        .findFirst());
    }

    private boolean isAnnounced(Member own) {
        return own.profile().equals(profile);
    }

    private void tidy() {
        followMetadata();
        replicas.groups().forEach(RaftGroup::steer);
        replicas.groups().forEach(this::returnLeadership);
        if (metadata.group().filter(RaftGroup::isLeader).isPresent()) {
            metadata.known().topics().stream().filter(Topic::deleting).forEach(this::resumeDelete);
            network.applicants().forEach(this::takeBack);
        }
    }

    /** Placement spreads the preferred leaders evenly, so after a fail-over the lead goes back to them. */
    private void returnLeadership(RaftGroup<?> group) {
        ReplicaId preferred = group.wanted().voters().get(0);
        Long since = upSinceNanos.get(preferred.broker());
        if (since != null && System.nanoTime() - since > SETTLING_NANOS) {
            group.handOverTo(preferred);
        }
    }

    private void takeBack(PeerNetwork.Applicant applicant) {
        Member old = metadata.known().member(applicant.brokerId());
        if (old == null) {
            metadata.propose(new Change.Join(applicant.brokerId(), applicant.directoryId()));
        } else if (!old.directoryId().equals(applicant.directoryId()) && !network.isUp(old.id())) {
            metadata.propose(new Change.Reincarnate(old.id(), old.incarnation(), applicant.directoryId()));
        }
    }

    private void resumeDelete(Topic topic) {
        if (deletesUnderWay.add(topic.id())) {
            topics.resumeDelete(topic).whenComplete((done, unfinished) -> deletesUnderWay.remove(topic.id()));
        }
    }

    private Runnable step(Runnable step) {
        return reporting(step, failed);
    }

    /** An executor would swallow what a task throws, and never run it again. */
    static Runnable reporting(Runnable step, Consumer<Throwable> failed) {
        return () -> {
            try {
                step.run();
            } catch (RuntimeException | Error e) {
                failed.accept(e);
            }
        };
    }
}
