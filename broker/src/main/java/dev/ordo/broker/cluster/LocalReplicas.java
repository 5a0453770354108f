package dev.ordo.broker.cluster;

import dev.ordo.broker.core.Logs;
import dev.ordo.broker.core.Replica;
import dev.ordo.broker.group.Coordinator;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.PlacedGroup;
import dev.ordo.broker.metadata.Shard;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.broker.order.SequencedShard;
import dev.ordo.broker.order.Sequencer;
import dev.ordo.broker.shard.ShardReplica;
import dev.ordo.broker.shard.ShardResources;
import dev.ordo.protocol.LogId;
import dev.ordo.raft.GroupSpec;
import dev.ordo.raft.Lineup;
import dev.ordo.raft.RaftGroup;
import dev.ordo.raft.RaftHost;
import dev.ordo.raft.ReplicaId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The replicas of shards and coordinators on this broker. Any thread may look one up; only the {@link Caretaker} changes them. */
public final class LocalReplicas {

    private final RaftHost host;
    private final MetadataGroup metadata;
    private final ShardResources resources;
    private final Map<LogId, Replica> open = new ConcurrentHashMap<>();
    private Metadata reconciled;
    private boolean awaitsRepair;

    public LocalReplicas(RaftHost host, MetadataGroup metadata, ShardResources resources) {

        this.host = host;
        this.metadata = metadata;
        this.resources = resources;
        reconciled = metadata.known();
    }

    /** Null for a coordinator or a sequencer too. */
    public @Nullable ShardReplica get(LogId log) {
        Replica replica = open.get(log);
        if (replica instanceof SequencedShard sequenced) {
            return sequenced.shard();
        }
        return replica instanceof ShardReplica shard ? shard : null;
    }

    /** The replica that a request for this log reaches. */
    public @Nullable Replica reached(LogId log) {
        return open.get(log);
    }

    /** The replica to ask who leads. Null too if it has only just opened, or is in a move. */
    @Nullable
    Replica informed(LogId log) {
        Replica replica = open.get(log);
        return replica != null && replica.group().isInformed() ? replica : null;
    }

    public Stream<Coordinator> coordinators() {
        return open.values().stream().filter(Coordinator.class::isInstance).map(Coordinator.class::cast);
    }

    /** The Raft groups of the topics, and that of the metadata. */
    public Stream<RaftGroup<?>> groups() {
        return Stream.concat(metadata.group().stream(), open.values().stream().map(Replica::group));
    }

    /** Opens and removes replicas until they are those that the metadata places here. Coordinators ask {@code logs} about their shards. */
    void reconcile(Logs logs) {
        Metadata wanted = metadata.known();
        ReplicaId self = metadata.group().map(group -> group.spec().self()).orElse(null);
        if ((wanted == reconciled && !awaitsRepair) || self == null) {
            return;
        }
        awaitsRepair = false;
        Set<Integer> deleted = new HashSet<>(host.storedReplicas());
        deleted.removeIf(number -> number >= wanted.nextReplicaNumber() || number == self.number());
        List<PlacedGroup> groups = wanted.groups();
        Map<LogId, ReplicaId> here = new HashMap<>();
        for (PlacedGroup group : groups) {
            for (ReplicaId replica : group.shard().holders()) {
                // A new incarnation replays metadata that still names its old self. It must never open that one's
                // replicas.
                if (replica.broker() == self.broker() && replica.incarnation() == self.incarnation()) {
                    deleted.remove(replica.number());
                    here.put(group.log(), replica);
                }
            }
        }
        // Removals first: while this broker was away, a group may have left it and come back as another replica.
        open.values()
                .removeIf(replica ->
                        deleted.contains(replica.group().spec().self().number()));
        host.remove(deleted);
        for (PlacedGroup group : groups) {
            ReplicaId replica = here.get(group.log());
            if (replica != null && group.topic() != null && !wanted.isLost(group.shard())) {
                open(group.topic(), group.log(), group.shard(), replica, logs);
            }
        }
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

    private void open(Topic topic, LogId log, Shard shard, ReplicaId self, Logs logs) {
        // After a restart the metadata can be older than a removal that we have already carried out.
        if (!open.containsKey(log) && !host.isRemoved(self.number())) {
            GroupSpec spec =
                    new GroupSpec(ShardGroupName.of(log), self, Lineup.ofVoters(shard.founders()), GroupSpec.Pace.CALM);
            if (!host.prepare(spec)) {
                awaitsRepair = true;
            } else {
                open.put(log, newReplica(topic, log, spec, logs));
            }
        }
        Replica replica = open.get(log);
        if (replica != null) {
            replica.group().aimFor(shard.aim());
        }
    }

    private Replica newReplica(Topic topic, LogId log, GroupSpec spec, Logs logs) {
        if (log.shard() == LogId.COORDINATOR) {
            return new Coordinator(topic, host, spec, new TopicLogs(metadata, logs));
        }
        if (log.shard() == LogId.SEQUENCER) {
            return new Sequencer(topic, host, spec, logs, resources);
        }
        String title = "shard %d of topic '%s'".formatted(log.shard(), topic.name());
        ShardReplica shard =
                new ShardReplica(title, host, spec, topic.settings().batch(), resources);
        return topic.sequencer() == null ? shard : new SequencedShard(topic.name(), log, shard, logs, resources);
    }
}
