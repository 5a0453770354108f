package dev.ordo.broker.backup;

import static java.util.Objects.requireNonNull;

import dev.ordo.broker.backup.RecoveryReport.Part;
import dev.ordo.broker.cluster.ShardGroupName;
import dev.ordo.broker.group.GroupsReplay;
import dev.ordo.broker.metadata.PlacedGroup;
import dev.ordo.broker.metadata.Shard;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.broker.order.Recut;
import dev.ordo.broker.order.StoredCuts;
import dev.ordo.broker.shard.ShardReplay;
import dev.ordo.protocol.LogId;
import dev.ordo.raft.GroupSpec;
import dev.ordo.raft.Lineup;
import dev.ordo.raft.Refounding;
import dev.ordo.raft.Remains.Rebuilt;
import dev.ordo.raft.ReplicaId;
import dev.ordo.raft.StateMachine;
import dev.ordo.storage.file.Disk;
import dev.ordo.storage.log.ShardLog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Rebuilds one topic's Raft groups. Each ends where its best replica does, so the later ones are made to fit the earlier. */
final class TopicRecovery {
    private final Topic was;
    private final Topic topic;
    private final Sources sources;
    private final Refounding replicas;
    private final LongConsumer progress;

    private final List<Part> parts = new ArrayList<>();
    private final List<ShardReplay> shards = new ArrayList<>();
    private @Nullable Long renumberedFrom;
    private boolean sealed;

    TopicRecovery(Topic was, Topic topic, Sources sources, Refounding replicas, LongConsumer progress) {
        this.was = was;
        this.topic = topic;
        this.sources = sources;
        this.replicas = replicas;
        this.progress = progress;
    }

    /** Empty, with nothing left behind, if a seal shows that the topic was deleted after all that the metadata knows. */
    Optional<RecoveryReport.TopicReport> run(Path scratch) {
        for (int shard = 0; shard < topic.shards().size(); shard++) {
            recoverShard(shard);
        }
        List<Long> commitLimits = topic.sequencer() == null
                ? shards.stream().map(shard -> shard.length().records()).toList()
                : List.of(recoverSequencer(scratch));
        List<GroupsReplay.Rewind> rewinds = topic.coordinator() == null ? List.of() : recoverGroups(commitLimits);
        if (sealed) {
            topic.raftGroups().keySet().forEach(group -> replicas.remove(spec(group)));
            return Optional.empty();
        }
        return Optional.of(new RecoveryReport.TopicReport(
                topic.name(), topic.id(), was.id(), was.replicas(), parts, rewinds, renumberedFrom));
    }

    private void recoverShard(int number) {
        try (Rebuilt<ShardReplay> rebuilt = rebuild(number, replicas.folder(spec(number)), ShardReplay::new)) {
            ShardReplay shard = rebuilt.machine();
            ShardLog log = rebuilt.log();
            shard.finish();
            replicas.found(spec(number), log, shard.save());
            shards.add(shard);
            sealed |= shard.isSealed();
            report(number, rebuilt, log, log.startOffset(), shard.lastTimestamp());
        }
    }

    /** Returns the offset up to which a commit still means what it did. */
    private long recoverSequencer(Path scratch) {
        GroupSpec spec = spec(LogId.SEQUENCER);
        Path folder = scratch.resolve(spec.name());
        try (Rebuilt<?> old = rebuild(LogId.SEQUENCER, folder, log -> StoredCuts.machine(shards.size(), log))) {
            byte[] state = old.machine().save();
            sealed |= StoredCuts.isSealed(state);
            Recut recut = Recut.of(old.log(), state, shards, start -> replicas.newLog(spec, start));
            try (ShardLog log = recut.log()) {
                replicas.found(spec, log, recut.state());
                report(LogId.SEQUENCER, old, log, recut.startOffset(), recut.lastTimestamp());
                long unchanged = Math.max(recut.keptBefore(), recut.startOffset());
                renumberedFrom = unchanged < log.nextOffset() ? unchanged : null;
                return unchanged;
            }
        } finally {
            Disk.deleteTree(folder);
        }
    }

    private List<GroupsReplay.Rewind> recoverGroups(List<Long> limits) {
        GroupSpec spec = spec(LogId.COORDINATOR);
        try (Rebuilt<GroupsReplay> rebuilt =
                rebuild(LogId.COORDINATOR, replicas.folder(spec), none -> new GroupsReplay(topic.logs()))) {
            List<GroupsReplay.Rewind> rewinds = rebuilt.machine().fit(limits);
            replicas.found(spec, rebuilt.log(), rebuilt.machine().save());
            sealed |= rebuilt.machine().isSealed();
            report(LogId.COORDINATOR, rebuilt, rebuilt.log(), 0, 0);
            return rewinds;
        }
    }

    private <M extends StateMachine<?>> Rebuilt<M> rebuild(int group, Path folder, Function<ShardLog, M> machines) {
        return sources.remainsOf(new LogId(was.id(), group)).rebuild(folder, machines, progress);
    }

    private void report(int group, Rebuilt<?> origin, ShardLog log, long startOffset, long lastTimestamp) {
        parts.add(new Part(
                new PlacedGroup(new LogId(topic.id(), group), topic, placed(group)).part(),
                startOffset,
                log.nextOffset(),
                lastTimestamp == 0 ? null : lastTimestamp,
                sources.originOf(origin.source()).map(Path::toString).orElse(null),
                origin.salvaged(),
                log.damage().stream()
                        .map(range -> new RecoveryReport.Damaged(range.start(), range.end()))
                        .toList()));
    }

    private GroupSpec spec(int group) {
        List<ReplicaId> founders = placed(group).founders();
        String name = ShardGroupName.of(new LogId(topic.id(), group));
        return new GroupSpec(name, founders.get(0), Lineup.ofVoters(founders), GroupSpec.Pace.CALM);
    }

    private Shard placed(int group) {
        return requireNonNull(topic.raftGroup(group));
    }
}
