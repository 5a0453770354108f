package dev.ordo.broker.cluster;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingInt;
import static java.util.stream.Collectors.toSet;

import dev.ordo.broker.metadata.LiveSettings;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.broker.shard.ShardReplica;
import dev.ordo.protocol.LogId;
import dev.ordo.raft.ReplicaId;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this broker's replicas supplied with their topics' settings and their allowance of idempotency keys, and has
 * their keys age. It has a thread of its own, because the caretaker's can wait long for the disk.
 */
public final class ShardUpkeep implements AutoCloseable {
    private static final int ROUND_MILLIS = 500;

    /** A shard, and the brokers that hold it once any move has ended. */
    private record Placed(LogId log, LiveSettings settings, Set<Integer> pool) {}

    private record Local(Placed shard, ShardReplica replica, int keys) {}

    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, new DefaultThreadFactory("ordo-shard-upkeep", true), new ThreadPoolExecutor.DiscardPolicy());
    private final KeyAllowances allowances = new KeyAllowances();
    private final int brokerId;
    private final MetadataGroup metadata;
    private final LocalReplicas replicas;
    private final Census census;
    private @Nullable Metadata followed;
    private List<Placed> placed = List.of();

    public ShardUpkeep(
            int brokerId, MetadataGroup metadata, LocalReplicas replicas, Census census, Consumer<Throwable> failed) {
        this.brokerId = brokerId;
        this.metadata = metadata;
        this.replicas = replicas;
        this.census = census;
        Runnable round = Caretaker.reporting(this::round, failed);
        thread.scheduleWithFixedDelay(round, ROUND_MILLIS, ROUND_MILLIS, TimeUnit.MILLISECONDS);
        metadata.watch(() -> thread.execute(round));
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private void round() {
        followMetadata();
        List<Local> locals = new ArrayList<>();
        for (Placed shard : placed) {
            ShardReplica replica = replicas.get(shard.log());
            if (replica != null) {
                locals.add(new Local(shard, replica, replica.keyCount()));
            }
        }
        HeldKeys held = HeldKeys.of(
                locals.stream().collect(groupingBy(local -> local.shard().pool(), summingInt(Local::keys))));
        census.holds(held);
        allowances.reported(brokerId, held);
        askPeers(held);
        for (Local local : locals) {
            Placed shard = local.shard();
            int keyLimit = allowances.limit(shard.pool(), held.in(shard.pool()), local.keys());
            local.replica().keepUp(shard.settings(), keyLimit, () -> confirmSettings(shard));
        }
    }

    /** False if they have changed, or no majority of the metadata group can say. */
    private CompletableFuture<Boolean> confirmSettings(Placed shard) {
        return metadata.confirmed()
                .thenApply(confirmed -> confirmed
                        .map(latest -> latest.topic(shard.log().topicId()))
                        .filter(topic -> topic.settings().equals(shard.settings()))
                        .isPresent());
    }

    /** Where nobody uses keys, nothing is sent. */
    private void askPeers(HeldKeys held) {
        held.byPool().keySet().stream()
                .flatMap(Set::stream)
                .distinct()
                .filter(broker -> broker != brokerId && (held.total() > 0 || allowances.heldKeys(broker)))
                .forEach(broker ->
                        census.keysOn(broker).thenAcceptAsync(keys -> allowances.reported(broker, keys), thread));
    }

    private void followMetadata() {
        Metadata known = metadata.known();
        if (known == followed) {
            return;
        }
        List<Placed> all = new ArrayList<>();
        for (Topic topic : known.topics()) {
            for (int shard = 0; shard < topic.shards().size(); shard++) {
                Set<Integer> pool = topic.shards().get(shard).wanted().stream()
                        .map(ReplicaId::broker)
                        .collect(toSet());
                all.add(new Placed(new LogId(topic.id(), shard), topic.settings(), pool));
            }
        }
        allowances.placed(all.stream().map(Placed::pool).collect(toSet()));
        placed = all;
        followed = known;
    }
}
