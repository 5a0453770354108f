package dev.ordo.broker.metadata;

import static java.util.Objects.requireNonNull;

import dev.ordo.raft.Lineup;
import dev.ordo.raft.ReplicaId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cluster's brokers and topics, as of one entry of the metadata group. */
public final class Metadata {
    private static final int VOTERS = 3;

    /** Before the cluster has formed. */
    static final Metadata NONE = new Metadata(List.of(), List.of(), 1);

    private final SortedMap<Integer, Member> members = new TreeMap<>();
    /** Names that differ only by case are one name here, so only one of them can be in use. */
    private final SortedMap<String, Topic> topicsByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private final Map<UUID, Topic> topicsById = new HashMap<>();
    private final int nextReplicaNumber;

    Metadata(Collection<Member> members, Collection<Topic> topics, int nextReplicaNumber) {
        members.forEach(member -> this.members.put(member.id(), member));
        topics.forEach(topic -> topicsById.put(topic.id(), topic));
        topicsById.values().forEach(topic -> topicsByName.put(topic.name(), topic));
        this.nextReplicaNumber = nextReplicaNumber;
    }

    public List<Member> members() {
        return List.copyOf(members.values());
    }

    public @Nullable Member member(int id) {
        return members.get(id);
    }

    /** In the order of their names, with those that are being deleted. */
    public List<Topic> topics() {
        return List.copyOf(topicsByName.values());
    }

    public @Nullable Topic topic(UUID id) {
        return topicsById.get(id);
    }

    /** The topic that keeps this name from being used: it may differ by case, or be on its way out. */
    public @Nullable Topic holderOf(String name) {
        return topicsByName.get(name);
    }

    /** The topic of exactly this name, unless it is being deleted. */
    public @Nullable Topic live(String name) {
        Topic topic = holderOf(name);
        return topic != null && topic.name().equals(name) && !topic.deleting() ? topic : null;
    }

    /**
     * Every lower number has been given out by a committed entry. So a replica with a lower one that is in no topic was
     * deleted by a committed entry too, whereas one with this or a higher one is merely newer than this metadata.
     */
    public int nextReplicaNumber() {
        return nextReplicaNumber;
    }

    /** Who should hold the metadata. Every broker does, and the first three vote. */
    public Lineup lineup() {
        List<ReplicaId> replicas =
                members.values().stream().map(Member::replica).toList();
        int voters = Math.min(VOTERS, replicas.size());
        return new Lineup(replicas.subList(0, voters), replicas.subList(voters, replicas.size()));
    }

    /** Whether so many of a shard's replicas went with their brokers' disks that it can never have a leader again. */
    public boolean isLost(Shard shard) {
        long alive = shard.replicas().stream()
                .filter(replica -> requireNonNull(members.get(replica.broker())).incarnation() == replica.incarnation())
                .count();
        return alive <= shard.replicas().size() / 2;
    }

    /**
     * Gives a broker a new, empty directory, and new replicas in the place of all that it had. The incarnation is drawn from
     * the replica numbers, and doubles as that of its metadata replica: the broker must open that one before it can read
     * any metadata.
     */
    Metadata reincarnate(Member old, UUID directoryId) {
        int incarnation = nextReplicaNumber;
        AtomicInteger numbers = new AtomicInteger(incarnation);
        Supplier<ReplicaId> newReplica = () -> new ReplicaId(old.id(), incarnation, numbers.getAndIncrement());
        Member reborn = new Member(newReplica.get(), directoryId, old.url(), old.version());
        List<Topic> moved = new ArrayList<>();
        for (Topic topic : topics()) {
            // With fewer than three replicas, the survivors are no majority, and cannot swap a new one in.
            moved.add(
                    topic.replicas() < 3 ? topic : topic.withEachMoved(shard -> shard.replacing(old.id(), newReplica)));
        }
        return new Metadata(plus(members.values(), reborn), moved, numbers.get());
    }

    Metadata with(Member member) {
        return new Metadata(plus(members.values(), member), topicsById.values(), nextReplicaNumber);
    }

    Metadata with(Topic topic, int newReplicas) {
        return new Metadata(members.values(), plus(topicsById.values(), topic), nextReplicaNumber + newReplicas);
    }

    Metadata without(Topic topic) {
        List<Topic> others = topicsById.values().stream()
                .filter(other -> !other.id().equals(topic.id()))
                .toList();
        return new Metadata(members.values(), others, nextReplicaNumber);
    }

    /** The new one comes last, and so replaces one with its id. */
    private static <T> List<T> plus(Collection<T> all, T one) {
        return Stream.concat(all.stream(), Stream.of(one)).toList();
    }
}
