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
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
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
 * It waits until the metadata has made it a new incarnation, which its peers then tell it.
 */
public final class Formation {
    /** This broker's place in a cluster. */
    public record Admission(ClusterIdentity cluster, int incarnation) {}

    private static final Logger LOG = LoggerFactory.getLogger(Formation.class);
    /** Longer than peers take to notice that an earlier run of this broker has died. */
    private static final long ID_IN_USE_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final DataDirectory directory;
    private final int brokerId;
    private final List<Address> peers;

    private final CompletableFuture<Admission> decided = new CompletableFuture<>();
    private final CompletableFuture<Admission> stored;
    private final CompletableFuture<Void> vetted = new CompletableFuture<>();
    private final CompletableFuture<Throwable> refused = new CompletableFuture<>();
    private final Map<Address, Greeting> heard = new HashMap<>();
    private final Set<Address> tried = new HashSet<>();
    private final Map<Address, Long> idInUseSinceNanos = new HashMap<>();
    /** Set once it is on disk: peers must not count on a membership that a crash could take back. */
    private volatile @Nullable Admission admission;

    private boolean applied;

    /** With no peers, the broker is a cluster of one. */
    public Formation(DataDirectory directory, int brokerId, List<Address> peers) {
        this.directory = directory;
        this.brokerId = brokerId;
        this.peers = List.copyOf(peers);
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

    /** What this broker waits for, in words, until it is admitted. */
    public synchronized List<String> awaited() {
        if (decided.isDone()) {
            return List.of();
        }
        return applied || admission != null
                ? List.of("Broker %d is empty, and waits for a majority of the others to take it back"
                        .formatted(brokerId))
                : peers.stream()
                        .filter(peer -> !heard.containsKey(peer))
                        .map(peer -> "The cluster waits for its founder at " + peer)
                        .toList();
    }

    List<Address> peers() {
        return peers;
    }

    Roster newRoster() {
        return new Roster(directory.peers(), this::refuse);
    }

    Greeting greeting() {
        Admission now = admission;
        List<Long> starts = directory.starts();
        int latest = starts.size() - 1;
        Life life = new Life(
                directory.directoryId(),
                now == null ? 0 : now.incarnation(),
                directory.startCount(),
                starts.get(latest));
        List<String> addresses = peers.stream().map(Address::toString).sorted().toList();
        return new Greeting(
                Greeting.PROTOCOL,
                brokerId,
                life,
                starts.subList(0, latest),
                addresses,
                now == null ? null : now.cluster(),
                null);
    }

    /** The network has started. */
    void begin() {
        if (peers.isEmpty()) {
            decided.complete(founding(new TreeMap<>(Map.of(brokerId, directory.directoryId()))));
            vetted.complete(null);
        }
    }

    /** Waits for a write that is under way, and prevents any later one. */
    void end() {
        decided.cancel(false);
        stored.exceptionally(failure -> null).join();
    }

    synchronized void unreachable(Address address) {
        idInUseSinceNanos.remove(address);
        tried(address);
    }

    /** Takes note of the answer from a peer address. */
    synchronized void heard(Address address, Greeting answer) {
        heard.put(address, answer);
        ClusterIdentity theirs = answer.cluster();
        Verdict verdict = answer.verdict();
        try {
            if (verdict != null && verdict.standing() == Standing.ID_IN_USE) {
                waitForOwnId(address);
                return;
            }
            idInUseSinceNanos.remove(address);
            if (theirs != null && verdict != null) {
                heed(address, theirs, verdict);
            }
            if (!decided.isDone()) {
                considerFounding(address, answer);
            }
            tried(address);
        } catch (FormationException | RefillNeededException e) {
            refuse(e);
        }
    }

    private void heed(Address address, ClusterIdentity cluster, Verdict verdict) {
        switch (verdict.standing()) {
            case MEMBER, PENDING -> decided.complete(new Admission(cluster, verdict.incarnation()));
            case APPLICANT -> {
                if (!applied && !decided.isDone()) {
                    LOG.info("Broker {} has none of its data, and will rejoin as a new incarnation", brokerId);
                }
                applied = true;
            }
            case WENT_BACK ->
                throw new RefillNeededException(
                        "the broker at %s has seen a later state of this data directory".formatted(address), null);
            case SUPERSEDED ->
                throw new FormationException(
                        "The cluster has replaced this data directory of broker %d with a newer one. Start the broker on that, or on an empty directory."
                                .formatted(brokerId));
            case UNKNOWN_ID ->
                throw new FormationException(
                        "The cluster at %s was founded without broker %d, and cannot take in more brokers. Check --id and --peers."
                                .formatted(address, brokerId));
            // It may as well be the other broker that is wrong. PeerNetwork reports it.
            case OTHER_CLUSTER, OTHER_PROTOCOL, ID_IN_USE -> {}
        }
    }

    private void waitForOwnId(Address address) {
        long now = System.nanoTime();
        if (now - idInUseSinceNanos.computeIfAbsent(address, first -> now) > ID_IN_USE_PATIENCE_NANOS) {
            throw new FormationException(
                    "Broker %d is already running, says the broker at %s. Check --id.".formatted(brokerId, address));
        }
    }

    private void considerFounding(Address address, Greeting answer) {
        Greeting own = greeting();
        if (answer.cluster() == null && own.cluster() == null && !answer.peers().equals(own.peers())) {
            throw new FormationException(
                    "The broker at %s was started with --peers %s. Give every founder the same list."
                            .formatted(address, String.join(",", answer.peers())));
        }
        if (heard.size() < peers.size()) {
            return;
        }
        if (heard.values().stream().noneMatch(own::isSameProcess)) {
            throw new FormationException("None of --peers is this broker. List its own peer address too.");
        }
        if (heard.values().stream().allMatch(founder -> founder.cluster() == null)) {
            SortedMap<Integer, UUID> founders = new TreeMap<>();
            heard.forEach((at, founder) -> {
                if (founders.put(founder.brokerId(), founder.life().directoryId()) != null) {
                    throw new FormationException(
                            "Two of --peers answer as broker %d, one of them %s. Give each broker its own --id."
                                    .formatted(founder.brokerId(), at));
                }
            });
            decided.complete(founding(founders));
        }
    }

    private static Admission founding(SortedMap<Integer, UUID> founders) {
        return new Admission(ClusterIdentity.foundedBy(founders), ClusterIdentity.FIRST_INCARNATION);
    }

    private void tried(Address address) {
        tried.add(address);
        if (tried.size() == peers.size() && !refused.isDone()) {
            vetted.complete(null);
        }
    }

    private void refuse(Throwable cause) {
        refused.complete(cause);
    }

    private Admission store(Admission joined) {
        ClusterIdentity cluster = joined.cluster();
        try {
            directory.join(new Membership(cluster.id(), brokerId, joined.incarnation(), cluster.foundersText()));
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
        ClusterIdentity cluster = ClusterIdentity.parse(membership.clusterId(), membership.founders());
        int given = Math.max(1, peers.size());
        if (cluster.founders().size() != given) {
            throw new FormationException(
                    "The data directory belongs to a cluster of %d, but --peers makes it one of %d. Check --peers and --data."
                            .formatted(cluster.founders().size(), given));
        }
        return new Admission(cluster, membership.incarnation());
    }
}
