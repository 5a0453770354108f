package dev.ordo.broker.backup;

import dev.ordo.broker.inspect.InspectionException;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.Shard;
import dev.ordo.broker.metadata.StoredMetadata;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.raft.ReplicaCopy;
import dev.ordo.raft.ReplicaInspection;
import dev.ordo.storage.Membership;
import dev.ordo.storage.NewDirectory;
import dev.ordo.storage.StoppedDirectory;
import dev.ordo.storage.StorageException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongConsumer;

/**
 * A data directory that was made from an old copy, for a broker whose cluster lives on.
 *
 * <p>The broker has voted and promised since that copy, so none of its Raft state may come back. The directory has no
 * incarnation, and applies for a new one like an empty one. All that it keeps are committed records, which are the same on
 * every replica, and which its peers then need not send.
 *
 * @param stranded the topics that have too few replicas for the others to refill this one
 */
public record Restore(UUID clusterId, int brokerId, List<String> stranded) {
    /** With fewer, the others are no majority. */
    private static final int FEWEST_TO_REFILL = 3;

    /** Throws an {@link InspectionException} for what an operator can mend. {@code progress} hears of bytes as they are copied. */
    public static Restore from(Path backup, Path data, LongConsumer progress) {
        return InspectionException.explaining(() -> {
            try (StoppedDirectory source = StoppedDirectory.open(backup)) {
                return from(source, data, progress);
            }
        });
    }

    private static Restore from(StoppedDirectory source, Path data, LongConsumer progress) {
        Membership was = source.membership()
                .orElseThrow(() -> new StorageException(source.root()
                        + " does not say which broker it is of: start the broker on an empty directory instead"));
        List<ReplicaInspection> replicas = ReplicaInspection.all(source, source.journal());
        Optional<Metadata> metadata = StoredMetadata.latestAmong(replicas);
        if (metadata.filter(known -> known.members().size() < FEWEST_TO_REFILL).isPresent()) {
            throw new StorageException(
                    source.root()
                            + " is of a cluster of fewer than three brokers, which cannot take one back: use ordo storage recover");
        }
        try (NewDirectory directory = NewDirectory.at(data, List.of(source))) {
            Set<String> groups = new HashSet<>();
            for (ReplicaInspection replica : replicas) {
                if (replica.log().nextOffset() > 0 && groups.add(replica.group())) {
                    new ReplicaCopy(replica, directory.restored(replica.group()), progress).staged();
                }
            }
            directory.copyPeersOf(source);
            directory.finishAs(was.asApplicant());
        }
        List<String> stranded = metadata.map(Metadata::topics).orElse(List.of()).stream()
                .filter(topic -> topic.raftGroups().values().stream().anyMatch(shard -> isStranded(shard, was)))
                .map(Topic::name)
                .toList();
        return new Restore(was.clusterId(), was.brokerId(), stranded);
    }

    private static boolean isStranded(Shard shard, Membership member) {
        return shard.replicas().size() < FEWEST_TO_REFILL
                && Shard.brokersOf(shard.replicas()).contains(member.brokerId());
    }
}
