package dev.ordo.broker.cluster;

import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.broker.shard.ShardReplica;
import dev.ordo.broker.shard.ShardResources;
import dev.ordo.protocol.LogId;
import dev.ordo.raft.GroupSpec;
import dev.ordo.raft.RaftGroup;
import dev.ordo.raft.RaftHost;
import dev.ordo.raft.ReplicaId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The shard replicas on this broker. Any thread may look one up; only the {@link Caretaker} changes them. */
public final class LocalReplicas {
    private final int brokerId;
    private final RaftHost host;
    private final MetadataGroup metadata;
    private final ShardResources resources;
    private final Map<LogId, ShardReplica> open = new ConcurrentHashMap<>();
    private Metadata reconciled;

    public LocalReplicas(int brokerId, RaftHost host, MetadataGroup metadata, ShardResources resources) {
        this.brokerId = brokerId;
        this.host = host;
        this.metadata = metadata;
        this.resources = resources;
        reconciled = metadata.known();
    }

    @Nullable
    ShardReplica get(LogId log) {
        return open.get(log);
    }

    /** The Raft groups of the shards, and that of the metadata. */
    public Stream<RaftGroup<?>> groups() {
        return Stream.concat(metadata.group().stream(), open.values().stream().map(ShardReplica::group));
    }

    /** Opens and removes replicas until they are those that the metadata places here. */
    void reconcile() {
        Metadata wanted = metadata.known();
        if (wanted == reconciled || metadata.group().isEmpty()) {
            return;
        }
        Set<Integer> deleted = new HashSet<>(host.storedReplicas());
        deleted.removeIf(number -> number >= wanted.nextReplicaNumber());
        metadata.group().ifPresent(group -> deleted.remove(group.spec().self().number()));
        for (Topic topic : wanted.topics()) {
            for (int shard = 0; shard < topic.shards().size(); shard++) {
                for (ReplicaId replica : topic.shards().get(shard)) {
                    if (replica.broker() == brokerId) {
                        deleted.remove(replica.number());
                        open(topic, shard, replica);
                    }
                }
            }
        }
        open.values()
                .removeIf(replica ->
                        deleted.contains(replica.group().spec().self().number()));
        host.remove(deleted);
        reconciled = wanted;
    }

    /** Has the shards that this broker leads seal themselves, if their topic is being deleted. */
    void sealDeleted() {
        Metadata known = metadata.known();
        open.forEach((log, replica) -> {
            Topic topic = known.topic(log.topicId());
            if (topic != null && topic.deleting()) {
                replica.seal();
            }
        });
    }

    private void open(Topic topic, int shard, ReplicaId self) {
        LogId log = new LogId(topic.id(), shard);
        // After a restart the metadata can be older than a removal that we have already carried out.
        if (!open.containsKey(log) && !host.isRemoved(self.number())) {
            GroupSpec spec = new GroupSpec(
                    "shard-" + topic.id() + "-" + shard,
                    self,
                    topic.shards().get(shard),
                    List.of(),
                    GroupSpec.Pace.CALM);
            open.put(log, new ShardReplica(host, spec, topic.batch(), resources));
        }
    }
}
