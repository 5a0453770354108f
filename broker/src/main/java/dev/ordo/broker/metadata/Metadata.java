package dev.ordo.broker.metadata;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cluster's brokers and topics, as of one entry of the metadata group. */
public final class Metadata {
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
