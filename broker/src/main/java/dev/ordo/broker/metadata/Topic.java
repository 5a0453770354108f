package dev.ordo.broker.metadata;

import dev.ordo.protocol.BatchSettings;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.TopicPatch;
import dev.ordo.protocol.TopicSettings;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A topic and its placement.
 *
 * @param id never used again, unlike the name
 * @param coordinator of its consumer groups; null until one is used
 * @param deleting whether its shards are being sealed; its name is taken until they all are
 */
public record Topic(
        UUID id,
        String name,
        Ordering ordering,
        LiveSettings settings,
        List<Shard> shards,
        @Nullable Shard coordinator,
        boolean deleting) {

    /** The shards by number, and the coordinator under {@link LogId#COORDINATOR}. */
    public SortedMap<Integer, Shard> raftGroups() {
        SortedMap<Integer, Shard> groups = new TreeMap<>();
        shards.forEach(shard -> groups.put(groups.size(), shard));
        if (coordinator != null) {
            groups.put(LogId.COORDINATOR, coordinator);
        }
        return groups;
    }

    public @Nullable Shard raftGroup(int shard) {
        if (shard == LogId.COORDINATOR) {
            return coordinator;
        }
        return shard >= 0 && shard < shards.size() ? shards.get(shard) : null;
    }

    public int replicas() {
        return shards.get(0).replicas().size();
    }

    /** The settings that a patch asks for, as the next revision. Throws {@code invalid_request} if they cannot be had. */
    public LiveSettings patched(TopicPatch patch) {
        TopicSettings asked = patch.applyTo(asRequest());
        if (asked.ordering() != ordering || !Integer.valueOf(shards.size()).equals(asked.shards())) {
            throw ProblemException.invalid("'ordering' and 'shards' are fixed when a topic is created, because they"
                    + " decide its order; leave them out, or create another topic");
        }
        if (!Integer.valueOf(replicas()).equals(asked.replicas())) {
            throw ProblemException.invalid(
                    "'replicas' cannot be changed, and stays %d; leave it out, or create another topic"
                            .formatted(replicas()));
        }
        return LiveSettings.of(settings.revision() + 1, asked);
    }

    /** The request that would create a topic just like this one. */
    TopicSettings asRequest() {
        BatchSettings batch = settings.batch();
        return new TopicSettings(
                ordering,
                shards.size(),
                replicas(),
                new TopicSettings.Batch(batch.lingerMs(), batch.maxRecords(), batch.maxBytes()),
                settings.retention(),
                settings.idempotencyWindow());
    }

    Topic withSettings(LiveSettings changed) {
        return new Topic(id, name, ordering, changed, shards, coordinator, deleting);
    }

    Topic withCoordinator(Shard placed) {
        return new Topic(id, name, ordering, settings, shards, placed, deleting);
    }

    Topic withEachMoved(UnaryOperator<Shard> move) {
        List<Shard> moved = shards.stream().map(move).toList();
        return new Topic(
                id, name, ordering, settings, moved, coordinator == null ? null : move.apply(coordinator), deleting);
    }

    Topic markedDeleting() {
        return new Topic(id, name, ordering, settings, shards, coordinator, true);
    }
}
