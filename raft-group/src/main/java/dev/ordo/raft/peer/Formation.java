package dev.ordo.raft.peer;

import dev.ordo.raft.peer.Verdict.Standing;
import dev.ordo.storage.DataDirectory;
import dev.ordo.storage.Membership;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which cluster this broker belongs to, and as which incarnation, from its data directory and its peers' answers.
 *
 * <p>A cluster forms only once every founder has answered, and it names their data directories. So a broker that lost its
 * disk can neither pass for its old self and vote with an empty log, nor found a second cluster with a part of the first.
 * Like a broker that joins, it waits until the metadata has given it an incarnation, which its peers then tell it.
 */
public final class Formation {
    /** This broker's place in a cluster. */
    public record Admission(ClusterIdentity cluster, int incarnation) {}

    private static final Logger LOG = LoggerFactory.getLogger(Formation.class);
    /** Longer than peers take to notice that an earlier run of this broker has died. */
    private static final long ID_IN_USE_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);
    /**
     * An empty broker with no peers may be the wiped first broker of a cluster that has grown. It founds nothing before
     * that cluster's members would have dialled it, or, if someone has, before they would have said who they are.
     */
    private static final long DIALLED_WITHIN_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private static final long GREETED_WITHIN_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final DataDirectory directory;
    private final int brokerId;
    private final List<Address> peers;
    private final GivenPeers given;
    private final PeersFile file;
    private final Roster roster;
    private final AddressBook book;

    private final CompletableFuture<Admission> decided = new CompletableFuture<>();
    private final CompletableFuture<Admission> stored;
    private final CompletableFuture<Void> vetted = new CompletableFuture<>();
    private final CompletableFuture<Throwable> refused = new CompletableFuture<>();
    private final Set<Address> tried = new HashSet<>();
    private final Map<Address, Long> idInUseSinceNanos = new HashMap<>();
    /** Set once it is on disk: peers must not count on a membership that a crash could take back. */
    private volatile @Nullable Admission admission;

    private long listeningSinceNanos;
    private boolean dialled;
    private boolean sought;
    private boolean metOwnCluster;
    private @Nullable String application;

    /** With no peers, a new broker is a cluster of one. */
    public Formation(DataDirectory directory, int brokerId, List<Address> peers) {
        this.directory = directory;
        this.brokerId = brokerId;
        this.peers = List.copyOf(peers);
        given = new GivenPeers(this.peers, life(null).startId());
        file = new PeersFile(directory.peers(), this::refuse);
        roster = new Roster(file);
        book = new AddressBook(brokerId, this.peers, file);
        Admission resumed = directory.membership().map(this::resume).orElse(null);
        admission = resumed;
        if (resumed != null && resumed.incarnation() > 0) {
            decided.complete(resumed);
            stored = decided;
        } else {
            stored = decided.thenApplyAsync(this::store);
        }
    }

    /**
     * Completes once this broker has an incarnation, and every peer that can be reached has had its say. Were it to vote
     * sooner, a peer that cannot know that its directory went back might be asked before the one that does.
     */
    public CompletableFuture<Admission> admitted() {
        return stored.thenCombine(vetted, (admitted, all) -> admitted);
    }

    /** Completes, at any time, with why this broker cannot go on: mostly a FormationException or RefillNeededException. */
    public CompletableFuture<Throwable> refused() {
        return refused;
    }

    public Optional<ClusterIdentity> cluster() {
        return Optional.ofNullable(admission).map(Admission::cluster);
    }

    /** Whether the other brokers are enough to be a majority without this one. */
    public boolean canBeRefilled() {
        return cluster().filter(cluster -> roster.members(cluster).size() >= 3).isPresent();
    }

    /** What this broker waits for, in words, until it is admitted. */
    public synchronized List<String> awaited() {
        if (decided.isDone()) {
            return List.of();
        }
        if (application != null) {
            return List.of(application);
        }
        if (admission != null || sought) {
            return List.of(
                    "Broker %d is empty, and waits for a majority of the others to take it back".formatted(brokerId));
        }
        List<String> silent = given.silent().stream()
                .map(peer -> "The cluster waits for its founder at " + peer)
                .toList();
        return silent.isEmpty() ? List.of("Broker %d waits for the cluster to form".formatted(brokerId)) : silent;
    }

    Roster roster() {
        return roster;
    }

    AddressBook book() {
        return book;
    }

    synchronized Greeting greeting(PeerPort port) {
        Admission now = admission;
        List<Long> starts = directory.starts();
        return new Greeting(
                port.versions(),
                brokerId,
                life(now),
                starts.subList(0, starts.size() - 1),
                given.sorted(),
                ownAddress(port),
                book.contacts(),
                now == null ? null : now.cluster(),
                null);
    }

    /** The peer port listens. */
    synchronized void begin() {
        listeningSinceNanos = System.nanoTime();
    }

    /** Waits for the writes that are under way, and prevents any later one. */
    void end() {
        decided.cancel(false);
        stored.exceptionally(failure -> null).join();
        file.close();
    }

    /** Someone has connected to the peer port. */
    synchronized void dialled() {
        dialled = true;
    }

    /** A member of a cluster has called, that knows a broker with this one's id. */
    synchronized void sought() {
        sought = true;
    }

    synchronized void unreachable(Address address) {
        idInUseSinceNanos.remove(address);
        tried(address);
    }

    /** The broker there speaks no protocol version that this one does. A member goes on with the others. */
    synchronized void incompatible(Address address, String reason) {
        if (admission == null && !decided.isDone() && peers.contains(address)) {
            refuse(new FormationException(reason));
        }
    }

    /** Takes note of the answer from a peer address. */
    synchronized void heard(Address address, Greeting own, Greeting answer) {
        given.heard(address, answer);
        ClusterIdentity theirs = answer.cluster();
        Verdict verdict = answer.verdict();
        if (verdict != null && verdict.standing() == Standing.ID_IN_USE) {
            waitForOwnId(address);
            return;
        }
        idInUseSinceNanos.remove(address);
        if (theirs != null && verdict != null) {
            metOwnCluster |= verdict.standing() != Standing.OTHER_CLUSTER;
            switch (verdict.standing()) {
                case MEMBER, PENDING -> decided.complete(new Admission(theirs, verdict.incarnation()));
                case APPLICANT, ON_PROBATION -> applied(own, answer, verdict.standing() == Standing.ON_PROBATION);
                case WENT_BACK ->
                    refuse(new RefillNeededException(
                            "the broker at %s has seen a later state of this data directory".formatted(address), null));
                case SUPERSEDED ->
                    refuse(new FormationException(
                            "The cluster has replaced this data directory of broker %d with a newer one. Start the broker on that, or on an empty directory."
                                    .formatted(brokerId)));
                case DECOMMISSIONED -> decommissioned(brokerId);
                // It may as well be the other broker that is wrong. The doorkeeper reports it.
                case OTHER_CLUSTER, ID_IN_USE -> {}
            }
        }
        tried(address);
        reconsider();
    }

    /** The cluster has let a broker go for good. It may be this one. */
    void decommissioned(int id) {
        // A new directory that merely bears the id can still be used under another.
        if (admission != null) {
            roster.decommission(id);
        }
        if (id == brokerId) {
            refuse(wasDecommissioned());
        }
    }

    /** Draws what follows from the answers so far, and from the time that has passed. */
    synchronized void reconsider() {
        if (refused.isDone()) {
            return;
        }
        Admission now = admission;
        try {
            if (now == null && !decided.isDone() && tried.containsAll(peers)) {
                (peers.isEmpty() ? foundedAlone() : given.founded())
                        .ifPresent(
                                cluster -> decided.complete(new Admission(cluster, ClusterIdentity.FIRST_INCARNATION)));
            }
            if (!vetted.isDone() && tried.containsAll(book.addresses())) {
                if (now != null && !metOwnCluster) {
                    given.checkNotAmongStrangers(now.cluster(), !book.contacts().isEmpty());
                }
                vetted.complete(null);
            }
        } catch (FormationException e) {
            refuse(e);
        }
    }

    private void tried(Address address) {
        if (!vetted.isDone()) {
            tried.add(address);
        }
    }

    private Optional<ClusterIdentity> foundedAlone() {
        long patience = dialled ? GREETED_WITHIN_NANOS : DIALLED_WITHIN_NANOS;
        return sought || System.nanoTime() - listeningSinceNanos < patience
                ? Optional.empty()
                : Optional.of(ClusterIdentity.foundedBy(new TreeMap<>(Map.of(brokerId, directory.directoryId()))));
    }

    private void applied(Greeting own, Greeting answer, boolean onProbation) {
        Address address = own.address();
        if (application != null || decided.isDone() || address == null) {
            return;
        }
        String place = address.isWildcard()
                ? "port %d of the host that it calls from".formatted(address.port())
                : address.toString();
        application =
                "Broker %d waits to be taken in. That needs a quorum of the metadata, and the others must reach it at %s (--peer-advertise)"
                        .formatted(brokerId, place);
        Contact earlier = answer.contacts().get(brokerId);
        if (onProbation) {
            LOG.warn(
                    "The cluster has a broker {}, which is down and was at {}. This empty one takes its place in {} s. If --id is mistyped, stop it now.",
                    brokerId,
                    earlier == null ? "another address" : earlier.address(),
                    Applicants.PROBATION.toSeconds());
        } else if (earlier != null || own.cluster() != null) {
            LOG.info("Broker {} has none of its data, and will rejoin as a new incarnation", brokerId);
        } else {
            LOG.info(application);
        }
    }

    private void waitForOwnId(Address address) {
        long now = System.nanoTime();
        if (now - idInUseSinceNanos.computeIfAbsent(address, first -> now) > ID_IN_USE_PATIENCE_NANOS) {
            refuse(new FormationException(
                    "Broker %d is already running, says the broker at %s. Check --id.".formatted(brokerId, address)));
        }
    }

    /** A founder's entry in --peers may lead through a proxy or a mapped port, so it is preferred to the listening address. */
    private @Nullable Address ownAddress(PeerPort port) {
        if (port.advertise() != null) {
            return port.advertise();
        }
        return given.own().orElse(tried.containsAll(peers) ? port.listen() : null);
    }

    private Life life(@Nullable Admission now) {
        List<Long> starts = directory.starts();
        return new Life(
                directory.directoryId(),
                now == null ? 0 : now.incarnation(),
                directory.startCount(),
                starts.get(starts.size() - 1));
    }

    private void refuse(Throwable cause) {
        refused.complete(cause);
    }

    private FormationException wasDecommissioned() {
        return new FormationException(
                "Broker %d was decommissioned, and its id is not used again. To add a broker, give it a new --id and an empty data directory."
                        .formatted(brokerId));
    }

    private Admission store(Admission joined) {
        try {
            directory.join(joined.cluster().membership(brokerId, joined.incarnation()));
        } catch (RuntimeException e) {
            refuse(e);
            throw e;
        }
        admission = joined;
        return joined;
    }

    private Admission resume(Membership membership) {
        if (membership.brokerId() != brokerId) {
            throw new FormationException("The data directory belongs to broker %d, not %d. Check --id and --data."
                    .formatted(membership.brokerId(), brokerId));
        }
        if (roster.isDecommissioned(brokerId)) {
            throw wasDecommissioned();
        }
        return new Admission(
                ClusterIdentity.parse(membership.clusterId(), membership.founders()), membership.incarnation());
    }
}
