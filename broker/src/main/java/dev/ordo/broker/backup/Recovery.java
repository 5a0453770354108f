package dev.ordo.broker.backup;

import static java.util.Objects.requireNonNull;

import dev.ordo.broker.cluster.ShardGroupName;
import dev.ordo.broker.inspect.InspectionException;
import dev.ordo.broker.metadata.Change;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.StoredMetadata;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.protocol.LogId;
import dev.ordo.raft.Refounding;
import dev.ordo.storage.Membership;
import dev.ordo.storage.NewDirectory;
import dev.ordo.storage.StorageException;
import dev.ordo.storage.log.ShardLog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.LongConsumer;

/**
 * Forms a new cluster of one broker from what is left of one that has lost its majority.
 *
 * <p>The sources may lack records that were acknowledged and read, whose offsets will now go to others. So the cluster and
 * every topic get new ids: nothing that remembers an old offset is believed, and no old broker is let in.
 */
public final class Recovery {
    private Recovery() {}

    /** Throws an {@link InspectionException} for what an operator can mend. {@code progress} hears of bytes as they are copied. */
    public static RecoveryReport run(List<Path> from, Path data, int brokerId, LongConsumer progress) {
        return InspectionException.explaining(() -> {
            try (Sources sources = new Sources(from)) {
                Metadata old = StoredMetadata.latestAmong(sources.replicas())
                        .orElseThrow(
                                () -> new StorageException(
                                        "No source has the cluster's metadata intact: add a backup of any age with --from, or save the records with ordo storage dump"));
                try (NewDirectory directory = NewDirectory.at(data, sources.directories())) {
                    MetadataGroup.Founding founding = MetadataGroup.alone(brokerId, directory.directoryId());
                    RecoveryReport report = write(sources, old, founding, directory, progress);
                    directory.finishAs(founding.membership());
                    return report;
                }
            }
        });
    }

    private static RecoveryReport write(
            Sources sources,
            Metadata old,
            MetadataGroup.Founding founding,
            NewDirectory directory,
            LongConsumer progress) {
        Map<UUID, UUID> newIds = new HashMap<>();
        old.topics().forEach(topic -> newIds.put(topic.id(), UUID.randomUUID()));
        Metadata metadata = old.recoveredOn(founding.metadata(), newIds);
        List<RecoveryReport.TopicReport> topics = new ArrayList<>();
        List<String> deleted = new ArrayList<>();
        try (Refounding replicas = new Refounding(directory)) {
            for (Topic was : old.topics()) {
                Topic topic = requireNonNull(metadata.topic(requireNonNull(newIds.get(was.id()))));
                Optional<RecoveryReport.TopicReport> report = was.deleting()
                        ? Optional.empty()
                        : new TopicRecovery(was, topic, sources, replicas, progress).run(directory.scratch());
                report.ifPresent(topics::add);
                if (report.isEmpty()) {
                    deleted.add(was.name());
                    metadata = new Change.FinishDelete(topic.id()).applyTo(metadata);
                }
            }
            try (ShardLog none = replicas.newLog(founding.spec(), 0)) {
                replicas.found(founding.spec(), none, StoredMetadata.save(metadata));
            }
        }
        boolean salvaged = StoredMetadata.replicasOfIt(sources.replicas()).stream()
                .anyMatch(replica -> replica.entriesBeyondCheckpoint().isEmpty());
        Membership member = founding.membership();
        return new RecoveryReport(
                member.clusterId(), member.brokerId(), topics, deleted, unknownTopics(sources, old), salvaged);
    }

    /** A replica with a number that the metadata has given out, and no topic, was deleted. */
    private static List<UUID> unknownTopics(Sources sources, Metadata metadata) {
        return sources.replicas().stream()
                .filter(replica -> replica.number() >= metadata.nextReplicaNumber())
                .flatMap(replica -> ShardGroupName.parse(replica.group()).stream())
                .map(LogId::topicId)
                .filter(id -> metadata.topic(id) == null)
                .distinct()
                .toList();
    }
}
