package dev.ordo.raft.peer;

import dev.ordo.storage.DataDirectory;
import dev.ordo.storage.Membership;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Decides which cluster this broker belongs to, from its data directory or else from the founders' greetings.
 *
 * <p>A cluster forms only once every founder has answered, and it names their data directories. So a broker that lost its
 * disk can neither pass for its old self and vote with an empty log, nor found a second cluster with a part of the first.
 */
public final class Formation {
    private final DataDirectory directory;
    private final int brokerId;
    private final List<Address> peers;
    private final CompletableFuture<ClusterIdentity> decided = new CompletableFuture<>();
    private final CompletableFuture<ClusterIdentity> formed;
    private final Map<Address, Greeting> heard = new HashMap<>();
    /** Set once it is on disk: peers must not count on a membership that a crash could take back. */
    private volatile @Nullable ClusterIdentity cluster;

    /** With no peers, the broker is a cluster of one. */
    public Formation(DataDirectory directory, int brokerId, List<Address> peers) {
        this.directory = directory;
        this.brokerId = brokerId;
        this.peers = List.copyOf(peers);
        Optional<Membership> membership = directory.membership();
        if (membership.isPresent()) {
            cluster = resume(membership.get());
            decided.complete(cluster);
            formed = decided;
        } else {
            formed = decided.thenApplyAsync(this::store);
            if (peers.isEmpty()) {
                decided.complete(ClusterIdentity.foundedBy(new TreeMap<>(Map.of(brokerId, directory.directoryId()))));
            }
        }
    }

    /** Fails with a {@link FormationException} if this broker cannot take part. */
    public CompletableFuture<ClusterIdentity> formed() {
        return formed;
    }

    public Optional<ClusterIdentity> cluster() {
        return Optional.ofNullable(cluster);
    }

    /** The founders that have not answered, while the cluster waits for them. */
    public synchronized List<Address> awaited() {
        return decided.isDone()
                ? List.of()
                : peers.stream().filter(peer -> !heard.containsKey(peer)).toList();
    }

    List<Address> peers() {
        return peers;
    }

    Greeting greeting() {
        List<String> addresses = peers.stream().map(Address::toString).sorted().toList();
        return new Greeting(Greeting.PROTOCOL, brokerId, directory.directoryId(), addresses, cluster);
    }

    /** Takes note of who answered at a founder's address. */
    synchronized void heard(Address address, Greeting greeting) {
        if (decided.isDone()) {
            return;
        }
        heard.put(address, greeting);
        try {
            decide(address, greeting).ifPresent(decided::complete);
        } catch (FormationException e) {
            decided.completeExceptionally(e);
        }
    }

    private Optional<ClusterIdentity> decide(Address address, Greeting other) {
        Greeting own = greeting();
        ClusterIdentity existing = other.cluster();
        if (existing != null && existing.includes(own)) {
            return Optional.of(existing);
        }
        if (existing != null) {
            throw new FormationException((existing.founders().containsKey(brokerId)
                            ? "The cluster at %s knows broker %d by another data directory, and an empty one cannot take its place. Check --id and --data."
                            : "The cluster at %s was founded without broker %d, and cannot take in more brokers. Check --id and --peers.")
                    .formatted(address, brokerId));
        }
        if (!other.peers().equals(own.peers())) {
            throw new FormationException(
                    "The broker at %s was started with --peers %s. Give every founder the same list."
                            .formatted(address, String.join(",", other.peers())));
        }
        return heard.size() < peers.size() ? Optional.empty() : Optional.of(found(own));
    }

    private ClusterIdentity found(Greeting own) {
        SortedMap<Integer, UUID> founders = new TreeMap<>();
        heard.forEach((address, founder) -> {
            if (founders.put(founder.brokerId(), founder.directoryId()) != null) {
                throw new FormationException(
                        "Two of --peers answer as broker %d, one of them %s. Give each broker its own --id."
                                .formatted(founder.brokerId(), address));
            }
        });
        ClusterIdentity founded = ClusterIdentity.foundedBy(founders);
        if (!founded.includes(own)) {
            throw new FormationException("None of --peers is this broker. List its own peer address too.");
        }
        return founded;
    }

    private ClusterIdentity store(ClusterIdentity joined) {
        directory.join(new Membership(joined.id(), brokerId, ClusterIdentity.FIRST_INCARNATION, joined.foundersText()));
        cluster = joined;
        return joined;
    }

    private ClusterIdentity resume(Membership membership) {
        if (membership.brokerId() != brokerId) {
            throw new FormationException("The data directory belongs to broker %d, not %d. Check --id and --data."
                    .formatted(membership.brokerId(), brokerId));
        }
        ClusterIdentity stored = ClusterIdentity.parse(membership.clusterId(), membership.founders());
        int given = Math.max(1, peers.size());
        if (stored.founders().size() != given) {
            throw new FormationException(
                    "The data directory belongs to a cluster of %d, but --peers makes it one of %d. Check --peers and --data."
                            .formatted(stored.founders().size(), given));
        }
        return stored;
    }
}
