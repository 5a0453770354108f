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
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A topic and its placement.
 *
 * @param id never used again, unlike the name
 * @param sequencer orders the shards of a global topic that has several; else null
 * @param coordinator of its consumer groups; null until one is used
 * @param deleting whether its shards are being sealed; its name is taken until they all are
 */
public record Topic(
        UUID id,
        String name,
        Ordering ordering,
        LiveSettings settings,
        List<Shard> shards,
        @Nullable Shard sequencer,
        @Nullable Shard coordinator,
        boolean deleting) {

    /** The shards by number, and the other groups under {@link LogId#COORDINATOR} and {@link LogId#SEQUENCER}. */
    public SortedMap<Integer, Shard> raftGroups() {
        SortedMap<Integer, Shard> groups = new TreeMap<>();
        shards.forEach(shard -> groups.put(groups.size(), shard));
        if (sequencer != null) {
            groups.put(LogId.SEQUENCER, sequencer);
        }
        if (coordinator != null) {
            groups.put(LogId.COORDINATOR, coordinator);
        }
        return groups;
    }

    public @Nullable Shard raftGroup(int shard) {
        if (shard == LogId.COORDINATOR) {
            return coordinator;
        }
        if (shard == LogId.SEQUENCER) {
            return sequencer;
        }
        return shard >= 0 && shard < shards.size() ? shards.get(shard) : null;
    }

    /** How many orders readers see. */
    public int logs() {
        return ordering.logs(shards.size());
    }

    public int replicas() {
        return settings.replicas();
    }

    /** The settings that a patch asks for, as the next revision. Throws {@code invalid_request} if they cannot be had. */
    public LiveSettings patched(TopicPatch patch, Metadata cluster) {
        TopicSettings asked = patch.applyTo(asRequest());
        if (asked.ordering() != ordering || !Integer.valueOf(shards.size()).equals(asked.shards())) {
            throw ProblemException.invalid("'ordering' and 'shards' are fixed when a topic is created, because they"
                    + " decide its order; leave them out, or create another topic");
        }
        int replicas = LiveSettings.replicasFor(asked, cluster);
        int more = raftGroups().size() * (replicas - replicas());
        if (more > 0 && !Placement.fits(cluster, more, cluster.hosts().size())) {
            throw ProblemException.tooLarge(
                    "%d replicas of each shard would put the brokers over their limit of %d each; add a broker first"
                            .formatted(replicas, Placement.MAX_REPLICAS_PER_BROKER),
                    Placement.MAX_REPLICAS_PER_BROKER);
        }
        return LiveSettings.of(settings.revision() + 1, replicas, asked);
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

    Topic withId(UUID changed) {
        return new Topic(changed, name, ordering, settings, shards, sequencer, coordinator, deleting);
    }

    Topic withSettings(LiveSettings changed) {
        return new Topic(id, name, ordering, changed, shards, sequencer, coordinator, deleting);
    }

    public Topic withCoordinator(@Nullable Shard placed) {
        return new Topic(id, name, ordering, settings, shards, sequencer, placed, deleting);
    }

    Topic withEachMoved(BiFunction<Integer, Shard, Shard> move) {
        List<Shard> moved = IntStream.range(0, shards.size())
                .mapToObj(index -> move.apply(index, shards.get(index)))
                .toList();
        return new Topic(
                id,
                name,
                ordering,
                settings,
                moved,
                sequencer == null ? null : move.apply(LogId.SEQUENCER, sequencer),
                coordinator == null ? null : move.apply(LogId.COORDINATOR, coordinator),
                deleting);
    }

    Topic markedDeleting() {
        return new Topic(id, name, ordering, settings, shards, sequencer, coordinator, true);
    }
}
