package dev.ordo.broker.inspect;

import dev.ordo.broker.cluster.ShardGroupName;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.StoredMetadata;
import dev.ordo.raft.ReplicaInspection;
import dev.ordo.storage.Finding;
import dev.ordo.storage.StoppedDirectory;
import dev.ordo.storage.StorageException;
import dev.ordo.storage.journal.JournalInspection;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What the data directory of a stopped broker holds. */
public final class DataInspection {
    private final StoppedDirectory directory;
    private final JournalInspection journal;
    private final List<ReplicaInspection> replicas;
    private final Map<Integer, StoredShard> shardsByReplica = new HashMap<>();

    private DataInspection(StoppedDirectory directory) {
        this.directory = directory;
        journal = directory.journal();
        replicas = ReplicaInspection.all(directory, journal);
        Metadata metadata = StoredMetadata.among(replicas);
        for (ReplicaInspection replica : replicas) {
            ShardGroupName.parse(replica.group())
                    .ifPresent(log -> shardsByReplica.put(
                            replica.number(), new StoredShard(log, metadata.topic(log.topicId()), replica)));
        }
    }

    /**
     * Looks into a directory, on which no broker can start meanwhile.
     *
     * @throws InspectionException if it is in use, unreadable, newer than this release or not Ordo's
     */
    public static <T> T of(Path data, Function<DataInspection, T> look) {
        try (StoppedDirectory directory = StoppedDirectory.open(data)) {
            return look.apply(new DataInspection(directory));
        } catch (StorageException | UncheckedIOException e) {
            throw new InspectionException(e);
        }
    }

    /** Whose directory it is, in words. */
    public String owner() {
        return directory
                .membership()
                .map(member -> "Broker %d, incarnation %d, of cluster %s"
                        .formatted(member.brokerId(), member.incarnation(), member.clusterId()))
                .orElse("A broker of no known cluster");
    }

    /** The metadata's is counted too. */
    public int replicaCount() {
        return replicas.size();
    }

    /** By topic name, and then by number. */
    public List<StoredShard> shards() {
        return shardsByReplica.values().stream()
                .sorted(Comparator.comparing(StoredShard::topicName)
                        .thenComparingInt(shard -> shard.id().shard()))
                .toList();
    }

    /** Checks every checksum, and reports each defect as it is found. */
    public void verify(Consumer<Defect> defects) {
        Consumer<Finding> ofBroker = finding -> defects.accept(Defect.of(finding, null));
        directory.verify(ofBroker);
        journal.findings().forEach(ofBroker);
        Set<Long> present =
                replicas.stream().map(replica -> (long) replica.number()).collect(Collectors.toSet());
        for (long number : journal.replicas()) {
            if (!present.contains(number)) {
                ofBroker.accept(new Finding(directory.root(), null, "the folder of replica " + number + " is missing"));
            }
        }
        for (ReplicaInspection replica : replicas) {
            replica.verify(finding -> defects.accept(Defect.of(finding, shardsByReplica.get(replica.number()))));
        }
    }
}
