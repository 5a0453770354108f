package dev.ordo.broker.inspect;

import dev.ordo.broker.cluster.ShardGroupName;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.PlacedGroup;
import dev.ordo.broker.metadata.StoredMetadata;
import dev.ordo.protocol.LogId;
import dev.ordo.raft.ReplicaInspection;
import dev.ordo.storage.BackupLabel;
import dev.ordo.storage.Finding;
import dev.ordo.storage.StoppedDirectory;
import dev.ordo.storage.journal.JournalInspection;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the data directory of a stopped broker, or a backup, holds. */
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
            ShardGroupName.parseAny(replica.group())
                    .filter(log -> log.shard() != LogId.COORDINATOR)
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
        return InspectionException.explaining(() -> {
            try (StoppedDirectory directory = StoppedDirectory.open(data)) {
                return look.apply(new DataInspection(directory));
            }
        });
    }

    /** Whose directory it is, in words. */
    public String owner() {
        return directory
                .membership()
                .map(member -> "Broker %d, incarnation %d, of cluster %s"
                        .formatted(member.brokerId(), member.incarnation(), member.clusterId()))
                .orElse("A broker of no known cluster");
    }

    /** Empty unless it is a backup. */
    public Optional<Instant> backedUpAt() {
        return directory.label().map(BackupLabel::begun);
    }

    /** The cluster's groups of which it has no replica, as in {@code orders/3}. */
    public List<String> groupsElsewhere() {
        Set<String> here = replicas.stream()
                .filter(replica -> !replica.isUnfilled())
                .map(ReplicaInspection::group)
                .collect(Collectors.toSet());
        return StoredMetadata.latestAmong(replicas).map(Metadata::topics).orElse(List.of()).stream()
                .filter(topic -> !topic.deleting())
                .flatMap(topic -> topic.raftGroups().entrySet().stream()
                        .map(group -> new PlacedGroup(new LogId(topic.id(), group.getKey()), topic, group.getValue())))
                .filter(group -> !here.contains(ShardGroupName.of(group.log())))
                .map(PlacedGroup::title)
                .toList();
    }

    public long journalBytes() {
        return journal.bytes();
    }

    /** The metadata's is counted too. */
    public int replicaCount() {
        return replicas.size();
    }

    /**
     * What there is of a topic, or of one shard of it. A global topic of several shards is one log if its sequencer is here.
     *
     * @param topic its name or id
     */
    public List<? extends StoredLog> logsOf(String topic, @Nullable Integer number) {
        Map<Boolean, List<StoredShard>> bySequencer = shards().stream()
                .filter(shard -> topic.equals(shard.topicName())
                        || topic.equals(shard.id().topicId().toString()))
                .filter(shard -> number == null || (number == shard.id().shard() && !shard.isSequencer()))
                .collect(Collectors.partitioningBy(StoredShard::isSequencer));
        List<StoredShard> sequencers = bySequencer.getOrDefault(true, List.of());
        List<StoredShard> shards = bySequencer.getOrDefault(false, List.of());
        return sequencers.isEmpty() ? shards : List.of(new StoredOrder(sequencers.get(0), shards));
    }

    /** By topic name, and then by number, after any sequencer. */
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
        missingFolders()
                .forEach(name -> ofBroker.accept(
                        new Finding(directory.root(), null, "the folder of replica " + name + " is missing")));
        for (ReplicaInspection replica : replicas) {
            replica.verify(finding -> defects.accept(Defect.of(finding, shardsByReplica.get(replica.number()))));
        }
    }

    /** A backup's journal can name a replica that was deleted before its turn came, so there the label decides. */
    private List<String> missingFolders() {
        Optional<BackupLabel> label = directory.label();
        Set<String> present = replicas.stream()
                .map(replica -> label.isPresent() ? replica.name() : Integer.toString(replica.number()))
                .collect(Collectors.toSet());
        return label
                .map(BackupLabel::replicas)
                .orElseGet(
                        () -> journal.replicas().stream().map(String::valueOf).toList())
                .stream()
                .filter(name -> !present.contains(name))
                .toList();
    }
}
