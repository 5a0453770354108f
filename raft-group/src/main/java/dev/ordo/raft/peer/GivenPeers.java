package dev.ordo.raft.peer;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;

/** The latest answers from the addresses in {@code --peers}, and what follows from them. Not thread-safe. */
final class GivenPeers {
    private final List<Address> addresses;
    private final long ownStartId;
    private final Map<Address, Greeting> answers = new HashMap<>();

    GivenPeers(List<Address> addresses, long ownStartId) {
        this.addresses = addresses;
        this.ownStartId = ownStartId;
    }

    void heard(Address address, Greeting answer) {
        if (addresses.contains(address)) {
            answers.put(address, answer);
        }
    }

    /** As a greeting has them. */
    List<String> sorted() {
        return addresses.stream().map(Address::toString).sorted().toList();
    }

    /** The one at which this broker has answered itself. */
    Optional<Address> own() {
        return addresses.stream()
                .filter(address -> answers.containsKey(address)
                        && answers.get(address).life().startId() == ownStartId)
                .findFirst();
    }

    List<Address> silent() {
        return addresses.stream()
                .filter(address -> !answers.containsKey(address))
                .toList();
    }

    /**
     * The cluster that this broker founds with the others, once all have answered. Ask once each has been tried. There is
     * none for a broker that is to join: one that is not among them, or finds that one of them has a cluster.
     */
    Optional<ClusterIdentity> founded() {
        if (answers.values().stream()
                        .map(Greeting::cluster)
                        .filter(Objects::nonNull)
                        .distinct()
                        .count()
                > 1) {
            throw new FormationException(
                    "The brokers in --peers belong to different clusters. List only those of the one to join.");
        }
        // A broker that was given no peers is about to be a cluster by itself.
        if (own().isEmpty()
                || answers.values().stream()
                        .anyMatch(answer ->
                                answer.cluster() != null || answer.peers().isEmpty())) {
            return Optional.empty();
        }
        SortedMap<Integer, UUID> founders = new TreeMap<>();
        answers.forEach((at, founder) -> {
            if (!founder.peers().equals(sorted())) {
                throw new FormationException(
                        "The broker at %s was started with --peers %s. Give every founder the same list."
                                .formatted(at, String.join(",", founder.peers())));
            }
            if (founders.put(founder.brokerId(), founder.life().directoryId()) != null && silent().isEmpty()) {
                throw new FormationException(
                        "Two of --peers answer as broker %d, one of them %s. Give each broker its own --id."
                                .formatted(founder.brokerId(), at));
            }
        });
        return silent().isEmpty() ? Optional.of(ClusterIdentity.foundedBy(founders)) : Optional.empty();
    }

    /**
     * Refuses to start among another cluster's brokers. One stranger may be the one that is wrong, so it takes most of
     * them, unless this broker has never had a peer.
     */
    void checkNotAmongStrangers(ClusterIdentity cluster, boolean hasHadPeers) {
        List<Address> strangers = addresses.stream()
                .filter(address -> Optional.ofNullable(answers.get(address))
                        .map(Greeting::cluster)
                        .filter(theirs -> !theirs.equals(cluster))
                        .isPresent())
                .toList();
        if (strangers.size() > (hasHadPeers ? addresses.size() / 2 : 0)) {
            throw new FormationException(
                    "The data directory belongs to cluster %s, and the broker at %s to another cluster. Check --peers and --data. Only an empty directory can join."
                            .formatted(cluster.id(), strangers.get(0)));
        }
    }
}
