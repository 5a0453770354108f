package dev.ordo.broker.cluster;

import dev.ordo.broker.cluster.BrokerReport.Held;
import dev.ordo.broker.cluster.BrokerReport.Vitals;
import dev.ordo.broker.metadata.Member;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Shard;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.TopicDescription;
import dev.ordo.raft.ReplicaId;
import dev.ordo.raft.peer.Payload;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.Service;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Asks every broker how it is, and which groups it leads. Leaders change too often, and too independently of the metadata group, to be
 * kept there. So does the number of idempotency keys that a broker holds.
 */
public final class Census {
    private static final int TIMEOUT_MILLIS = 1_000;
    private static final byte REPORT = 0;
    private static final byte KEYS = 1;

    /** What the brokers that answered said. */
    static final class Result {
        private final SortedMap<Integer, BrokerReport> reports;
        private final Map<Integer, Held> byNumber = new HashMap<>();

        Result(Map<Integer, BrokerReport> byBroker) {
            reports = new TreeMap<>(byBroker);
            reports.values().forEach(report -> report.replicas().forEach(held -> byNumber.put(held.number(), held)));
        }

        SortedMap<Integer, BrokerReport> reports() {
            return reports;
        }

        Optional<ReplicaId> leaderOf(List<ReplicaId> group) {
            return group.stream()
                    .filter(replica -> held(replica).filter(Held::leads).isPresent())
                    .findFirst();
        }

        boolean hasLaggards(List<ReplicaId> group) {
            return !laggardsOf(group).isEmpty();
        }

        /** By the word of the group's leader; none if it has no leader. */
        List<ReplicaId> laggardsOf(List<ReplicaId> group) {
            List<Integer> numbers =
                    leaderOf(group).flatMap(this::held).map(Held::laggards).orElse(List.of());
            return group.stream()
                    .filter(replica -> numbers.contains(replica.number()))
                    .toList();
        }

        /** Those for which no leader vouches. With no word from one, any of them may be empty. */
        List<ReplicaId> doubtfulOf(List<ReplicaId> group) {
            return leaderOf(group).isPresent() ? laggardsOf(group) : group;
        }

        /** 0 for a replica that is not open, or whose broker did not answer. */
        long nextOffsetOf(ReplicaId replica) {
            return held(replica).map(Held::nextOffset).orElse(0L);
        }

        boolean isDamaged(ReplicaId replica) {
            return held(replica).filter(Held::damaged).isPresent();
        }

        private Optional<Held> held(ReplicaId replica) {
            return Optional.ofNullable(byNumber.get(replica.number()));
        }

        TopicDescription describe(Topic topic) {
            List<TopicDescription.Placement> placement = IntStream.range(
                            0, topic.shards().size())
                    .mapToObj(shard -> placement(shard, topic.shards().get(shard)))
                    .toList();
            return new TopicDescription(
                    topic.name(),
                    topic.id(),
                    topic.ordering(),
                    topic.shards().size(),
                    topic.replicas(),
                    topic.settings().batch(),
                    topic.settings().retention(),
                    topic.settings().idempotencyWindow(),
                    placement,
                    topic.sequencer() == null ? null : sequencer(topic.sequencer()));
        }

        private TopicDescription.Sequencer sequencer(Shard group) {
            TopicDescription.Placement placed = placement(LogId.SEQUENCER, group);
            return new TopicDescription.Sequencer(placed.leader(), placed.replicas());
        }

        private TopicDescription.Placement placement(int shard, Shard placed) {
            return new TopicDescription.Placement(
                    shard,
                    leaderOf(placed.holders()).map(ReplicaId::broker).orElse(null),
                    Shard.brokersOf(placed.replicas()));
        }
    }

    private final int brokerId;
    private final MetadataGroup metadata;
    private final LocalReplicas replicas;
    private final PeerNetwork network;
    private volatile HeldKeys keysHere = HeldKeys.NONE;
    private volatile Supplier<Vitals> vitals = () -> Vitals.STARTING;

    public Census(int brokerId, MetadataGroup metadata, LocalReplicas replicas, PeerNetwork network) {
        this.brokerId = brokerId;
        this.metadata = metadata;
        this.replicas = replicas;
        this.network = network;
        network.serve(Service.CENSUS, (request, reply) -> {
            if (request.readByte() == KEYS) {
                reply.accept(keysHere::writeTo);
            } else {
                CompletableFuture.runAsync(() -> reply.accept(Payload.of(Json.write(report()))));
            }
        });
    }

    /** How many idempotency keys the replicas on this broker hold. */
    public int keysHeld() {
        return keysHere.total();
    }

    int brokerId() {
        return brokerId;
    }

    /** Sets what this broker says of itself. */
    void tells(Supplier<Vitals> own) {
        vitals = own;
    }

    /** Sets what this broker tells the others. */
    void holds(HeldKeys keys) {
        keysHere = keys;
    }

    /** Fails if that broker does not answer within a second. */
    CompletableFuture<HeldKeys> keysOn(int broker) {
        return ask(broker, KEYS).thenApply(HeldKeys::readFrom);
    }

    boolean isUp(int broker) {
        return broker == brokerId || network.isUp(broker);
    }

    /** Never fails: a broker that does not answer within a second leads nothing. */
    CompletableFuture<Result> take() {
        Map<Integer, BrokerReport> reports = new ConcurrentHashMap<>();
        CompletableFuture<?>[] answers = metadata.known().members().stream()
                .map(member -> reportOf(member.id()).thenAccept(report -> reports.put(member.id(), report)))
                .toArray(CompletableFuture[]::new);
        return CompletableFuture.allOf(answers).handle((all, unanswered) -> new Result(reports));
    }

    private CompletableFuture<BrokerReport> reportOf(int broker) {
        return broker == brokerId
                ? CompletableFuture.supplyAsync(this::report)
                : ask(broker, REPORT).thenApplyAsync(BrokerReport::readFrom);
    }

    private CompletableFuture<ByteBuffer> ask(int broker, byte question) {
        return network.ask(broker, Service.CENSUS, Payload.of(new byte[] {question}), TIMEOUT_MILLIS);
    }

    /** Takes the groups' locks, so it is not for an event loop. */
    private BrokerReport report() {
        List<Integer> unreachable = metadata.known().members().stream()
                .map(Member::id)
                .filter(broker -> !isUp(broker))
                .toList();
        return new BrokerReport(
                vitals.get(), unreachable, replicas.groups().map(Held::of).toList());
    }
}
