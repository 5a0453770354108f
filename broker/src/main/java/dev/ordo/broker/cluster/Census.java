package dev.ordo.broker.cluster;

import dev.ordo.broker.metadata.Member;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.TopicDescription;
import dev.ordo.raft.RaftGroup;
import dev.ordo.raft.ReplicaId;
import dev.ordo.raft.peer.Payload;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.Service;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Asks every broker which groups it leads. Leaders change too often, and too independently of the metadata group, to be
 * kept there. So does the number of idempotency keys that a broker holds.
 */
public final class Census {
    private static final int TIMEOUT_MILLIS = 1_000;
    private static final byte LEADERS = 0;
    private static final byte KEYS = 1;

    /**
     * What the brokers that answered said.
     *
     * @param laggardsByLeader for the number of each replica that leads, how many of its followers are not keeping up
     */
    record Result(Map<Integer, Integer> laggardsByLeader) {
        Optional<ReplicaId> leaderOf(List<ReplicaId> group) {
            return group.stream()
                    .filter(replica -> laggardsByLeader.containsKey(replica.number()))
                    .findFirst();
        }

        boolean hasLaggards(List<ReplicaId> group) {
            return group.stream().anyMatch(replica -> laggardsByLeader.getOrDefault(replica.number(), 0) > 0);
        }

        TopicDescription describe(Topic topic) {
            List<TopicDescription.Placement> placement = IntStream.range(
                            0, topic.shards().size())
                    .mapToObj(
                            shard -> placement(shard, topic.shards().get(shard).replicas()))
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
                    topic.sequencer() == null
                            ? null
                            : sequencer(topic.sequencer().replicas()));
        }

        private TopicDescription.Sequencer sequencer(List<ReplicaId> group) {
            TopicDescription.Placement placed = placement(LogId.SEQUENCER, group);
            return new TopicDescription.Sequencer(placed.leader(), placed.replicas());
        }

        private TopicDescription.Placement placement(int shard, List<ReplicaId> group) {
            return new TopicDescription.Placement(
                    shard,
                    leaderOf(group).map(ReplicaId::broker).orElse(null),
                    group.stream().map(ReplicaId::broker).toList());
        }
    }

    private final int brokerId;
    private final MetadataGroup metadata;
    private final LocalReplicas replicas;
    private final PeerNetwork network;
    private volatile HeldKeys keysHere = HeldKeys.NONE;

    public Census(int brokerId, MetadataGroup metadata, LocalReplicas replicas, PeerNetwork network) {
        this.brokerId = brokerId;
        this.metadata = metadata;
        this.replicas = replicas;
        this.network = network;
        network.serve(Service.CENSUS, (request, reply) -> {
            if (request.readByte() == KEYS) {
                reply.accept(keysHere::writeTo);
            } else {
                report().thenAccept(report -> reply.accept(out -> out.writeBytes(report)));
            }
        });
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
        Map<Integer, Integer> laggards = new ConcurrentHashMap<>();
        CompletableFuture<?>[] reports = metadata.known().members().stream()
                .map(member -> reportOf(member).thenAccept(report -> {
                    while (report.hasRemaining()) {
                        laggards.put(report.getInt(), report.getInt());
                    }
                }))
                .toArray(CompletableFuture[]::new);
        return CompletableFuture.allOf(reports).handle((all, unanswered) -> new Result(laggards));
    }

    private CompletableFuture<ByteBuffer> reportOf(Member member) {
        return member.id() == brokerId ? report() : ask(member.id(), LEADERS);
    }

    private CompletableFuture<ByteBuffer> ask(int broker, byte question) {
        return network.ask(broker, Service.CENSUS, Payload.of(new byte[] {question}), TIMEOUT_MILLIS);
    }

    private CompletableFuture<ByteBuffer> report() {
        return CompletableFuture.supplyAsync(() -> {
            List<RaftGroup<?>> led =
                    replicas.groups().filter(RaftGroup::isLeader).toList();
            ByteBuffer report = ByteBuffer.allocate(led.size() * 2 * Integer.BYTES);
            led.forEach(group -> report.putInt(group.spec().self().number())
                    .putInt(group.laggards().size()));
            return report.flip();
        });
    }
}
