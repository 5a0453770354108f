package dev.ordo.broker.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.ordo.protocol.Json;
import dev.ordo.protocol.RebalanceRequest;
import dev.ordo.protocol.TopicPatch;
import dev.ordo.protocol.TopicSettings;
import dev.ordo.raft.ReplicaId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The real metadata and plans, with brokers that are no more than up or down. */
final class ModelCluster {
    final Set<Integer> down = new HashSet<>();
    final Set<Integer> gone = new HashSet<>();
    final Set<Integer> full = new HashSet<>();
    Metadata metadata;
    int replicasCopied;
    private long lastId;

    /** One founder for each rack, which may be empty. */
    ModelCluster(String... racks) {
        metadata = Metadata.founding(IntStream.rangeClosed(1, racks.length)
                .mapToObj(id -> Member.founding(new ReplicaId(id, 1, id), newId()))
                .toList());
        IntStream.rangeClosed(1, racks.length).forEach(id -> announce(id, racks[id - 1], 3));
    }

    static ModelCluster of(int brokers) {
        return new ModelCluster(IntStream.range(0, brokers).mapToObj(id -> "").toArray(String[]::new));
    }

    UUID newId() {
        return new UUID(1, ++lastId);
    }

    void apply(Change change) {
        metadata = change.applyTo(metadata);
    }

    void announce(int id, String rack, int voters) {
        apply(new Change.Announce(
                metadata.member(id).replica(), new Member.Profile("http://b" + id, "1", rack, voters)));
    }

    void join(int id, String rack) {
        apply(new Change.Join(id, newId()));
        announce(id, rack, 3);
    }

    Change creation(String name, String settings) {
        TopicPlan plan = new TopicPlan(name, Json.readRequest(settings.getBytes(UTF_8), TopicSettings.class));
        return new Change.Create(plan.place(newId(), metadata, liveness()::isUp));
    }

    void create(String name, int shards, int replicas) {
        apply(creation(name, "{\"shards\": %d, \"replicas\": %d}".formatted(shards, replicas)));
    }

    Change resizing(Topic topic, int replicas) {
        TopicPatch patch = TopicPatch.of(new TopicSettings(null, null, replicas, null));
        return new Change.Alter(topic.id(), topic.patched(patch, metadata));
    }

    Change decommissioning(int id) {
        Safety.checkDecommission(metadata, id, liveness());
        return setting(id, Member.State.DECOMMISSIONING);
    }

    Change draining(int id) {
        Safety.checkDrain(metadata, id, replica -> !down.contains(replica.broker()));
        return setting(id, Member.State.DRAINED);
    }

    Change setting(int id, Member.State state) {
        return new Change.SetState(id, state, metadata.nextReplicaNumber());
    }

    void rebalance(int maxMoves) {
        apply(new Change.Rebalance(metadata.rebalancing().after(new RebalanceRequest(null, maxMoves))));
    }

    Liveness liveness() {
        Set<Integer> up = metadata.members().stream()
                .map(Member::id)
                .filter(id -> !down.contains(id))
                .collect(toSet());
        return new Liveness(up, Set.copyOf(gone), Set.copyOf(full));
    }

    MovePlan plan() {
        return new MovePlan(metadata, liveness());
    }

    /** Carries out every move that can be, at once. */
    void settle() {
        while (true) {
            for (PlacedGroup group : plan().underWay()) {
                if (plan().isRunning(group)) {
                    replicasCopied += group.topic() == null
                            ? 0
                            : group.shard().newcomers().size();
                    apply(new Change.FinishMove(group.log(), group.shard().revision()));
                }
            }
            Optional<Change> next = plan().next();
            if (next.isEmpty()) {
                return;
            }
            apply(next.get());
        }
    }

    /** The brokers of each of a topic's groups. */
    List<List<Integer>> placementOf(String topic) {
        return metadata.live(topic).raftGroups().values().stream()
                .map(shard -> Shard.brokersOf(shard.replicas()))
                .toList();
    }

    /** For each member, how often it is among that part of the groups' brokers. */
    List<Integer> count(List<List<Integer>> groups, Function<List<Integer>, List<Integer>> part) {
        List<Integer> counts = new ArrayList<>();
        for (Member member : metadata.members()) {
            counts.add((int) groups.stream()
                    .filter(group -> part.apply(group).contains(member.id()))
                    .count());
        }
        return counts;
    }

    List<Integer> replicasOf(String topic) {
        return count(placementOf(topic), group -> group);
    }

    List<Integer> leadersOf(String topic) {
        return count(placementOf(topic), group -> group.subList(0, 1));
    }

    List<Integer> voters() {
        return Shard.brokersOf(metadata.voters().replicas());
    }
}
