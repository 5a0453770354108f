package dev.ordo.ops.storage;

import dev.ordo.broker.cluster.ShardGroupName;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.StoredMetadata;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Table;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Ordering;
import dev.ordo.raft.ReplicaInspection;
import dev.ordo.storage.StoppedDirectory;
import dev.ordo.storage.journal.JournalInspection;
import dev.ordo.storage.log.LogInspection;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a data directory holds, by the names that its users know. */
final class Contents {
    /**
     * A shard's replica.
     *
     * @param topic null if the directory's metadata is damaged, or older than the topic
     */
    record Shard(LogId log, @Nullable Topic topic, ReplicaInspection replica) {
        /** The id stands in for a name that is unknown. */
        String topicName() {
            return topic == null ? log.topicId().toString() : topic.name();
        }

        String title() {
            return "shard %d of topic '%s'".formatted(log.shard(), topicName());
        }

        boolean isGlobal() {
            return topic != null && topic.ordering() == Ordering.GLOBAL;
        }
    }

    final StoppedDirectory directory;
    final JournalInspection journal;
    final List<ReplicaInspection> replicas;
    final List<Shard> shards;

    Contents(StoppedDirectory directory) {
        this.directory = directory;
        journal = directory.journal();
        replicas = ReplicaInspection.all(directory, journal);
        Metadata metadata = StoredMetadata.among(replicas);
        shards = replicas.stream()
                .flatMap(replica ->
                        ShardGroupName.parse(replica.group())
                                .map(log -> new Shard(log, metadata.topic(log.topicId()), replica))
                                .stream())
                .sorted(Comparator.comparing(Shard::topicName)
                        .thenComparingInt(shard -> shard.log().shard()))
                .toList();
    }

    /** At least one. */
    List<Shard> shardsOf(String topic, @Nullable Integer number) {
        List<Shard> here = shards.stream()
                .filter(shard -> topic.equals(shard.topicName())
                        || topic.equals(shard.log().topicId().toString()))
                .filter(shard -> number == null || number == shard.log().shard())
                .toList();
        if (here.isEmpty()) {
            throw new Failure("%s holds no shard %sof topic '%s'; leave out --topic to see what it holds"
                    .formatted(directory.root(), number == null ? "" : number + " ", topic));
        }
        return here;
    }

    String listing() {
        Table table = new Table("topic", "shard", "start_offset", "next_offset", "bytes", "later_entries", "topic_id");
        for (Shard shard : shards) {
            LogInspection log = shard.replica().log();
            OptionalLong later = shard.replica().entriesBeyondCheckpoint();
            table.add(
                    shard.topicName(),
                    shard.log().shard(),
                    log.startOffset(),
                    log.nextOffset(),
                    log.bytes(),
                    later.isPresent() ? later.getAsLong() : "unknown",
                    shard.log().topicId());
        }
        String owner = directory
                .membership()
                .map(member -> "Broker %d, incarnation %d, of cluster %s"
                        .formatted(member.brokerId(), member.incarnation(), member.clusterId()))
                .orElse("A broker of no known cluster");
        return owner + "\n\n" + table.text();
    }
}
