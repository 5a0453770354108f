package dev.ordo.broker.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.core.Logs;
import dev.ordo.broker.metadata.Member;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.broker.shard.Refusals;
import dev.ordo.broker.shard.ShardReplica;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Frame;
import dev.ordo.protocol.FrameCodec;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.raft.ReplicaId;
import dev.ordo.raft.peer.CallFailedException;
import dev.ordo.raft.peer.Payload;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.Service;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes each request to its shard's leader, here or one hop away. It consults only the metadata that this broker already
 * has, so known topics keep working while the metadata group has no leader.
 */
public final class Router implements Logs {
    private static final int FORWARD_TIMEOUT_MILLIS = 15_000;
    private static final Message.Failed JUST_CREATED =
            Refusals.notWritten(ErrorCode.UNAVAILABLE, "this broker has only just heard of the topic; try again");

    /** For a shard with no replica here to ask: which replica to try, and whether it led when last tried. */
    private record Guess(int rank, boolean confirmed) {
        static final Guess PREFERRED = new Guess(0, false);
    }

    private final int brokerId;
    private final MetadataGroup metadata;
    private final LocalReplicas replicas;
    private final PeerNetwork network;
    private final Map<LogId, Guess> guesses = new ConcurrentHashMap<>();

    public Router(int brokerId, MetadataGroup metadata, LocalReplicas replicas, PeerNetwork network) {
        this.brokerId = brokerId;
        this.metadata = metadata;
        this.replicas = replicas;
        this.network = network;
        network.serve(Service.FORWARD, this::serveForwarded);
        metadata.watch(() -> guesses.keySet().removeIf(log -> metadata.known().topic(log.topicId()) == null));
    }

    @Override
    public CompletableFuture<Message.Reply> send(Message.LogRequest request) {
        LogId log = request.log();
        ShardReplica local = replicas.get(log);
        if (local != null) {
            ReplicaId leader = local.group().leader();
            return leader == null || leader.broker() == brokerId
                    ? local.serve(request)
                    : forward(leader.broker(), request);
        }
        Topic topic = metadata.known().topic(log.topicId());
        if (topic == null) {
            return metadata.confirmed()
                    .thenApply(confirmed -> confirmed
                            .map(known -> known.topic(log.topicId()) == null ? Refusals.DELETED : JUST_CREATED)
                            .orElseGet(() -> Refusals.notWritten(ErrorCode.UNAVAILABLE, TopicAdmin.NO_QUORUM)));
        }
        if (log.shard() < 0 || log.shard() >= topic.shards().size()) {
            return completedFuture(Refusals.notWritten(
                    ErrorCode.SHARD_NOT_FOUND,
                    "topic '%s' has shards 0 to %d, not %d"
                            .formatted(topic.name(), topic.shards().size() - 1, log.shard())));
        }
        return forwardToGuess(topic.shards().get(log.shard()), request);
    }

    @Override
    public @Nullable BrokerStatus remoteLeader(LogId log) {
        ReplicaId leader = knownLeader(log);
        Member member = leader == null || leader.broker() == brokerId
                ? null
                : metadata.known().member(leader.broker());
        return member == null || member.url().isEmpty() ? null : Health.statusOf(member, true);
    }

    private @Nullable ReplicaId knownLeader(LogId log) {
        ShardReplica local = replicas.get(log);
        if (local != null) {
            return local.group().leader();
        }
        Guess guess = guesses.getOrDefault(log, Guess.PREFERRED);
        Topic topic = metadata.known().topic(log.topicId());
        return topic != null && guess.confirmed()
                ? topic.shards().get(log.shard()).get(guess.rank())
                : null;
    }

    private CompletableFuture<Message.Reply> forwardToGuess(List<ReplicaId> members, Message.LogRequest request) {
        int rank = guesses.getOrDefault(request.log(), Guess.PREFERRED).rank();
        return forward(members.get(rank).broker(), request).thenApply(reply -> {
            boolean missed =
                    reply instanceof Message.Failed failed && failed.problem().code() == ErrorCode.UNAVAILABLE;
            guesses.put(request.log(), missed ? new Guess((rank + 1) % members.size(), false) : new Guess(rank, true));
            return reply;
        });
    }

    private CompletableFuture<Message.Reply> forward(int broker, Message.LogRequest request) {
        int waitMillis = request instanceof Message.Fetch fetch ? Math.max(0, fetch.waitMillis()) : 0;
        return network.ask(broker, Service.FORWARD, payload(request), (long) FORWARD_TIMEOUT_MILLIS + waitMillis)
                .handle((reply, failure) -> {
                    if (failure == null) {
                        return (Message.Reply) FrameCodec.read(reply).message();
                    }
                    return failure instanceof CallFailedException call && !call.sent()
                            ? Refusals.NO_LEADER
                            : Refusals.LEADER_LOST;
                });
    }

    /** Never forwards again, so brokers that disagree on the leader cannot pass a request round. */
    private void serveForwarded(ByteBuf body, Consumer<Payload> reply) {
        Message.LogRequest request = (Message.LogRequest)
                FrameCodec.read(ByteBuffer.wrap(ByteBufUtil.getBytes(body))).message();
        ShardReplica local = replicas.get(request.log());
        if (local == null) {
            reply.accept(payload(Refusals.NO_LEADER));
        } else {
            local.serve(request).thenAccept(answer -> reply.accept(payload(answer)));
        }
    }

    private static Payload payload(Message message) {
        return out -> FrameCodec.write(new Frame(0, message), out.ensureWritable(FrameCodec.sizeHint(message)));
    }
}
